#include "core/bench/verify.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/bench/benchmark.hpp"
#include "gpu/backends.hpp"
#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

/// It copies on the CPU, and elsewhere adds 2 where the level is 7.
Operation faulty_copy(const std::string& name, bool exact, double level_tolerance) {
    const Operation convolve = test_engine().catalogue.at("convolve");
    return {.name = name,
            .exact = exact,
            .level_tolerance = level_tolerance,
            .lower = [convolve](const Arguments&, const std::vector<Format>& inputs) {
                std::vector<Stage> stages = convolve.lower({convolve.parameters, {{"kernel", "1"}}}, inputs);
                stages.at(0).body.source =
                    "WINDOW { for (int row = 0; row < ROWS; ++row) LOAD_LINE(out + 4 * row, row);"
                    "for (int i = 0; i < 4 * ROWS; ++i) out[i] += out[i] == 7.0f ? 2.0f : 0.0f; }";
                return stages;
            }};
}

class Disagreement : public testing::Test {
protected:
    Disagreement() {
        for (int i = 0; i < 16; ++i) image.set(i % 4, i / 4, 0, i < 4 ? 7 : 100);
    }

    std::vector<std::string> bench_warnings(const std::string& text) {
        const BenchOptions options{
            .devices = {"cpu", "opencl"}, .schedules = {Schedule::resident}, .iterations = 1, .ceilings = false};
        return benchmark(engine, parse_chain(text, engine.catalogue), {{"in", "made", image}}, options)
            .runs.at(1)
            .warnings;
    }

    Engine engine{
        Catalogue({faulty_copy("exact", true, 5), faulty_copy("tight", false, 1), faulty_copy("loose", false, 2)}),
        DeviceList(gpu::gpu_backends())};
    Image image{{4, 4, 1}};
};

TEST_F(Disagreement, VerifyFeedsEachNodeTheCpusInputAndHoldsItToItsTolerance) {
    const Verification found =
        verify(engine, parse_chain("exact | tight device=cpu | loose", engine.catalogue), {{"in", image}}, {"opencl"});
    ASSERT_EQ(found.agreements.size(), 3U);
    for (const Agreement& agreement : found.agreements) {
        EXPECT_EQ(agreement.device, "opencl:0");
        EXPECT_EQ(agreement.difference.largest, 2);
        EXPECT_EQ(agreement.difference.differing_pixels, 4);
        EXPECT_NEAR(agreement.psnr, 48.1308, 1e-4);
        EXPECT_EQ(agreement.holds(), agreement.node == "loose");
    }
    EXPECT_EQ(found.failures(), 2);
}

TEST_F(Disagreement, BenchWarnsBeyondTheDeclaredTolerances) {
    const auto differs =
        testing::Contains(testing::HasSubstr("differs from that of cpu, resident in 4 pixels, by up to 2"));
    EXPECT_THAT(bench_warnings("exact"), differs);
    EXPECT_THAT(bench_warnings("tight"), differs);
    EXPECT_THAT(bench_warnings("loose"), testing::Not(differs));
    EXPECT_THAT(bench_warnings("tight | tight"), testing::Not(differs));
}

TEST(Verify, TolerancesAddUpThroughFloatImages) {
    const Pipeline pipeline = chain("sobel | convert to=f32 | gaussian size=3 | convert to=u8");
    const Catalogue& catalogue = test_engine().catalogue;
    const auto tolerances =
        accumulated_tolerances(analyse(pipeline, catalogue, formats_of(noise_source(8, 8))), catalogue);
    EXPECT_EQ(tolerances.at("sobel"), 0);
    EXPECT_DOUBLE_EQ(tolerances.at("gaussian"), 2e-5);
    EXPECT_EQ(tolerances.at("out"), 1);

    const Image image({2, 1, 1, PixelType::f32});
    image.set(0, 0, 0, -40);
    image.set(1, 0, 0, INFINITY);
    EXPECT_DOUBLE_EQ(allowance(0.5, image), 20);
}

TEST(Verify, CodeIsHeldToTheFirstDeviceThatRunsIt) {
    const Verification found = verify(test_engine(), chain("custom code='out[0] = 1;'"), noise_source(8, 8, 1));
    const std::vector<DeviceInfo> devices = test_engine().devices.infos();
    EXPECT_EQ(found.agreements.size(), devices.size() - 2);
    EXPECT_EQ(found.warnings.size(), devices.size() == 2 ? 1U : 0U);
    for (const Agreement& agreement : found.agreements) EXPECT_EQ(agreement.reference, devices[1].id);
    EXPECT_EQ(found.failures(), 0);
}

}  // namespace
}  // namespace pixelbench
