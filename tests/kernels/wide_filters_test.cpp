// The filters whose windows, tiles and blocks are larger than the conformance test's images, and what scikit-image
// says.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <limits>
#include <opencv2/photo.hpp>

#include "core/graph/chain.hpp"
#include "tests/kernels/drawn.hpp"
#include "tests/kernels/reference.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench {
namespace {

/// A middling grey with a few specks, each of which draws the element.
Image specks(const Format& format) {
    const Image noise = noise_image(format);
    return drawn(format, [&](int x, int y, int c) {
        return (x * 7919 + y * 104729 + c) % 20011 == 0 ? noise.at(x, y, c) : std::floor(full_scale(format.type) / 2);
    });
}

double distance(const Image& ours, cv::Mat theirs) {
    theirs.convertTo(theirs, CV_64F);
    return cv::norm(to_mat(Picture(ours)), theirs, cv::NORM_INF);
}

cv::Mat mat_of(const Image& image) {
    const Format& format = image.format();
    const int depth = std::array{CV_8U, CV_16U, CV_32F}.at(static_cast<int>(format.type));
    return {format.height, format.width, CV_MAKETYPE(depth, format.channels), image.data(), image.pitch()};
}

auto near_to(const std::vector<double>& samples, double tolerance) {
    return testing::Pointwise(testing::NanSensitiveDoubleNear(tolerance), samples);
}

class WideFilters : public OnEachDevice {
protected:
    static Image run(const std::string& chain, const Image& input, const Configuration& configuration = {GetParam()}) {
        return run_poisoned(parse_chain(chain, test_engine().catalogue), {{"in", input}}, configuration).at("out");
    }
    static std::vector<double> samples(const std::string& chain, const Image& input) {
        return Picture(run(chain, input)).samples;
    }
};

TEST_P(WideFilters, MediansOfEveryTypeAreOpenCvsOfEightBits) {
    const std::vector<std::tuple<int, int, PixelType>> cases{
        {15, 3, PixelType::u8}, {33, 1, PixelType::u16}, {51, 1, PixelType::f32}};
    for (const auto& [size, channels, type] : cases) {
        const Image noise = noise_image({150, 135, channels});
        const Image image = drawn(noise.format(), [&](int x, int y, int c) {
            return x < 50 ? (x + y) % 2 * 255 : y < 70 ? noise.at(x, y, c) : x + (y >> 1);
        });
        cv::Mat expected;
        cv::medianBlur(mat_of(image), expected, size);
        const double scale = type == PixelType::u16 ? 250 : 1;
        const double offset = type == PixelType::f32 ? -100 : 0;
        expected.convertTo(expected, CV_64F, scale, offset);
        const Image input =
            drawn(image.format().with(type), [&](int x, int y, int c) { return image.at(x, y, c) * scale + offset; });
        EXPECT_EQ(distance(run(fmt::format("median size={} border=replicate", size), input), expected), 0) << size;
    }
}

TEST_P(WideFilters, LargeElementsAreOpenCvs) {
    const std::map<std::string, int> shapes{
        {"square", cv::MORPH_RECT}, {"cross", cv::MORPH_CROSS}, {"disk", cv::MORPH_ELLIPSE}};
    const std::vector<std::pair<int, Format>> cases{
        {33, {4200, 40, 1}}, {101, {150, 130, 3, PixelType::f32}}, {255, {280, 270, 1}}};
    for (const auto& [size, format] : cases) {
        const Image image = specks(format);
        for (const auto& [shape, flag] : shapes) {
            for (const bool greatest : {false, true}) {
                const std::string chain =
                    fmt::format("{} size={} shape={}", greatest ? "dilate" : "erode", size, shape);
                cv::Mat expected;
                cv::morphologyEx(mat_of(image), expected, greatest ? cv::MORPH_DILATE : cv::MORPH_ERODE,
                                 cv::getStructuringElement(flag, {size, size}), {-1, -1}, 1, cv::BORDER_REFLECT_101);
                EXPECT_EQ(distance(run(chain, image), expected), 0) << chain;
            }
        }
    }
}

TEST(LargeDisks, AreOpenCvsInTheCpusWindows) {
    for (const auto& [size, format] :
         {std::pair(11, Format{3, 20, 3}), std::pair(21, Format{333, 30, 1, PixelType::u16}),
          std::pair(31, Format{70, 40, 3, PixelType::f32})}) {
        const Image image = noise_image(format);
        const Pipeline pipeline =
            parse_chain(fmt::format("morphology mode=open shape=disk size={}", size), test_engine().catalogue);
        cv::Mat expected;
        cv::morphologyEx(mat_of(image), expected, cv::MORPH_OPEN,
                         cv::getStructuringElement(cv::MORPH_ELLIPSE, {size, size}), {-1, -1}, 1,
                         cv::BORDER_REFLECT_101);
        EXPECT_EQ(distance(run_poisoned(pipeline, {{"in", image}}, {"cpu"}).at("out"), expected), 0) << size;
    }
}

TEST_P(WideFilters, TilesOfAFullDeviceGiveTheSamePixels) {
    if (device().on_host()) GTEST_SKIP() << "the CPU is not given tiles";
    const Image image = noise_image({500, 420, 3});
    for (const std::string chain : {"median size=15", "erode size=41 shape=disk border=constant",
                                    "non_local_means h=25% patch=3 search=3 border=reflect"}) {
        Configuration configuration{GetParam()};
        configuration.memory_limit = 1 << 20;
        EXPECT_TRUE(same_pixels(run(chain, image, {"cpu"}), run(chain, image, configuration))) << chain;
    }
}

TEST_P(WideFilters, NonLocalMeansAtItsUsualSizesIsNearOpenCvs) {
    const Image noise = noise_image({260, 27, 1});
    const Image image =
        drawn(noise.format(), [&](int x, int y, int) { return x / 20 % 2 * 90 + std::floor(noise.at(x, y, 0) / 8); });
    cv::Mat expected;
    cv::fastNlMeansDenoising(mat_of(image), expected, 10);
    const Image ours = run("non_local_means h=10", image);
    EXPECT_LE(distance(ours, expected), 1);
    EXPECT_TRUE(same_pixels(run("non_local_means h=10", image, {"cpu"}), ours));
}

TEST_P(WideFilters, IntegralsAreExactAndRoundedOnce) {
    const Image image = noise_image({1030, 700, 1});
    cv::Mat sums;
    // Not CV_32S, which OpenCV 4.6 turns into doubles by way of floats on ARM.
    cv::integral(mat_of(image), sums, CV_64F);
    sums = sums({1, 1, 1030, 700});
    EXPECT_EQ(distance(run("integral to=u32", image), sums), 0);
    sums.convertTo(sums, CV_32F);
    EXPECT_EQ(distance(run("integral", image), sums), 0);
    const Image floats = noise_image({201, 700, 3, PixelType::f32});
    cv::integral(mat_of(floats), sums, CV_64F);
    const Image ours = run("integral", floats);
    EXPECT_LT(distance(ours, sums({1, 1, 201, 700})), 0.004);
    EXPECT_TRUE(same_pixels(run("integral", floats, {"cpu"}), ours));
}

TEST_P(WideFilters, NanAndInfinityStayLocal) {
    EXPECT_THAT(samples("integral", row_of({-2, not_a_number, 0.5, infinity, 1e-3})),
                near_to({-2, -2, -1.5, -1.5, -1.499}, 1e-6));
    EXPECT_THAT(samples("erode size=33", row_of({3, not_a_number, -infinity})), testing::Each(-infinity));
    EXPECT_THAT(samples("dilate size=33", row_of({-3, not_a_number, -7})), testing::Each(-3));
    EXPECT_THAT(samples("median size=51 border=wrap", row_of({-3, -not_a_number, 5})), testing::Each(5));
    EXPECT_THAT(samples("non_local_means patch=1 search=5 h=35%", row_of({0.5, not_a_number, 0.5, 0.5})),
                near_to({0.5, not_a_number, 0.5, 0.5}, 1e-6));
}

TEST_P(WideFilters, AgreeWithScikitImage) {
    const Image image = drawn({6, 2, 1, PixelType::f32}, [](int x, int y, int) { return (x * x + 3 * y) % 7 / 8.0; });
    // richardson_lucy(image, psf / psf.sum(), 3, clip=False)
    EXPECT_THAT(samples("deconvolve psf=1,2,0.5;3,6,1 iterations=3 border=constant", image),
                near_to({0.000186, 0.120819, 1.448954, 0.898684, 0.553442, 1.706265, 0.386065, 0.707269, 0.242785,
                         0.346714, 0.440862, 0.166392},
                        1e-5));
    // difference_of_gaussians(image, 0.3)
    EXPECT_THAT(samples("difference_of_gaussians low_sigma=0.3", image),
                near_to({-0.044649, -0.048174, 0.085259, -0.048180, -0.048220, 0.059349, 0.022362, 0.081579, -0.129834,
                         0.081671, 0.081729, -0.092806},
                        1e-5));
}

ON_DEVICES(WideFilters, "cpu", "opencl", "cuda");

TEST(WideFilterRefusals, NameTheCause) {
    const Format rgb{20, 10, 3};
    const std::vector<std::tuple<std::string, std::vector<Format>, std::string>> cases{
        {"difference_of_gaussians low_sigma=3 high_sigma=2", {rgb}, "high_sigma is 2"},
        {"difference_of_gaussians low_sigma=30", {rgb}, "high_sigma is 48"},
        {"guided", {rgb, rgb.with_size(10, 10)}, "the image's size"},
        {"guided", {rgb.with_channels(1), rgb}, "rgb2gray"},
        {"deconvolve psf=1,-1,1", {rgb}, "negative"},
        {"deconvolve psf=0,0", {rgb}, "above 0"},
        {"clahe tiles=33", {rgb.with(PixelType::u16)}, "at most 32"},
        {"clahe tiles=1", {{65536, 32768, 1}}, "more tiles"},
        {"integral to=u32", {rgb}, "takes grey"},
        {"integral to=u32", {{7680, 4320, 1}}, "16843009 white pixels"},
        {"remap", {rgb, rgb}, "must be f32"},
        {"undistort camera=9,1,5;0,9,5;0,0,1", {rgb}, "fx,0,cx"},
        {"undistort coefficients=1,2,3,4,5,6,7,8,9", {rgb}, "at most 8"}};
    for (const auto& [chain, inputs, message] : cases) {
        const Operation& operation = test_engine().catalogue.at(chain.substr(0, chain.find(' ')));
        const Arguments arguments(operation.parameters,
                                  parse_chain(chain, test_engine().catalogue).find(operation.name)->params);
        EXPECT_THAT([&] { operation.lower(arguments, inputs); },
                    testing::ThrowsMessage<UsageError>(testing::HasSubstr(message)))
            << chain;
    }
}

}  // namespace
}  // namespace pixelbench
