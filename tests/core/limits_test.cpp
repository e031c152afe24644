#include <fmt/core.h>

#include "core/files/image_file.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/result/result_file.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

TEST(FileLimits, APipelineOrResultIsRefusedByItsSizeAlone) {
    const Scratch scratch;
    const std::string path = scratch.write("sparse.json", "{");
    // More than any machine could read into memory.
    std::filesystem::resize_file(path, std::uintmax_t{1} << 40U);
    EXPECT_THAT(failure_of<UsageError>([&] { read_pipeline(path); }), HasSubstr("limit of 64000000 bytes"));
    EXPECT_THAT(failure_of([&] { read_result(path); }), HasSubstr("limit of 512000000 bytes"));
}

TEST(FileLimits, APipelineHoldsTenThousandNodes) {
    std::string nodes = R"({"id": "first", "op": "input"})";
    const auto add = [&](int number) { nodes += fmt::format(R"(, {{"id": "{}", "op": "input"}})", number); };
    const auto parse = [&] { return parse_pipeline(R"({"nodes": [)" + nodes + "]}", "many.json"); };
    for (int number = 2; number <= 10'000; ++number) add(number);
    EXPECT_EQ(parse().nodes.size(), 10'000U);
    add(10'001);
    EXPECT_THAT(failure_of(parse), HasSubstr("10001 nodes are beyond the limit of 10000"));
}

TEST(FileLimits, AMillionPixelsInOneRowOrColumnAreSavedAndRead) {
    for (const Format& format : {Format{1, 1'000'000, 1}, Format{1'000'000, 1, 1}}) {
        const Image image = noise_image(format);
        const std::vector<double> samples = samples_of(image);
        for (const char* ending : {".png", ".tif"}) {
            const Image again = decode_image(encode_image(image, ending), ending).image;
            EXPECT_EQ(again.format(), format);
            EXPECT_TRUE(samples_of(again) == samples) << ending;
        }
    }
}

}  // namespace
}  // namespace pixelbench
