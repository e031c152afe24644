// Point operations against other libraries' values, and on what the conformance test's noise does not hold.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/engine/pipelines.hpp"
#include "tests/kernels/drawn.hpp"

namespace pixelbench {
namespace {

/// Uneven dark ground with lighter squares, or the reverse.
Image squares(PixelType type, bool reversed) {
    const int scale = type == PixelType::u8 ? 1 : 257;
    const Image image({120, 90, 1, type});
    for (int i = 0; i < 120 * 90; ++i) {
        const int x = i % 120;
        const int y = i / 120;
        const int mixed = x * x * 31 + y * y * 17 + x * y * 7 + x * 3;
        int level = 20 * scale + mixed % (23 * scale) + mixed / 7 % (19 * scale);
        if ((x / 15 + y / 15) % 4 == 0) level += 60 * scale + mixed % (131 * scale);
        image.set(x, y, 0, reversed ? 255 * scale - level : level);
    }
    return image;
}

class Points : public OnEachDevice {
protected:
    static std::vector<double> run(const std::string& text, const Image& input) {
        const Image result = run_poisoned(chain(text), {{"in", input}}, {GetParam()}).at("out");
        const Format& format = result.format();
        std::vector<double> samples(format.pixels() * format.channels);
        for (int i = 0; i < std::ssize(samples); ++i)
            samples[i] =
                result.at(i / format.channels % format.width, i / format.channels / format.width, i % format.channels);
        return samples;
    }
};

// Those of scikit-image 0.19 rounded down, and NumPy's percentile by inverted_cdf.
TEST_P(Points, AutomaticLevelsAreScikitImages) {
    const std::array methods{"otsu", "mean", "triangle", "li", "percentile percent=87.5"};
    const std::array<std::array<double, 5>, 4> levels{{{104, 70, 61, 82, 164},
                                                       {150, 184, 194, 133, 224},
                                                       {26833, 18287, 10815, 21386, 40780},
                                                       {38667, 47247, 54720, 32801, 57287}}};
    for (std::size_t i = 0; i < levels.size() * methods.size(); ++i) {
        const Image image = squares(i / 5 < 2 ? PixelType::u8 : PixelType::u16, i / 5 % 2 == 1);
        const std::string text = fmt::format("threshold mode=truncate method={}", methods.at(i % 5));
        EXPECT_EQ(std::ranges::max(run(text, image)), levels.at(i / 5).at(i % 5)) << text << ", image " << i / 5;
    }
}

TEST_P(Points, AutomaticLevelsBearFlatImagesAndWhatIsNotFinite) {
    for (const std::string method : {"otsu", "mean", "triangle", "li", "percentile"}) {
        const std::string text = "threshold method=" + method;
        EXPECT_THAT(run(text, row_of({0.3, 0.3, 0.3})), testing::Each(0)) << text;
        EXPECT_THAT(run(text, row_of({NAN, NAN})), testing::Each(0)) << text;
        const std::vector<double> mask = run(text, row_of({-INFINITY, NAN, -5, -5, -5, -4, 900, 1000, INFINITY}));
        EXPECT_EQ(std::tuple(mask[0], mask[1], mask[8]), std::tuple(0, 0, 1)) << text;
    }
}

TEST_P(Points, CurvesAreScipysPchip) {
    EXPECT_THAT(
        run("curves points=0.1,0.2;0.3,0.25;0.4,0.9;0.8,0.1;0.95,0.3", row_of({-INFINITY, 0.15, 0.35, 0.6, 0.9, 7})),
        testing::Pointwise(testing::DoubleNear(1e-6), {0.2, 0.20278096, 0.58170872, 0.5, 0.1983165, 0.3}));
}

TEST_P(Points, ChannelsMayBeTreatedApart) {
    const std::vector<double> pixels{10, 20, 30, 10, 21, 30, 9, 20, 30};
    EXPECT_THAT(run("in_range low=10,0,30 high=10,20,255", row_of(pixels, 3, PixelType::u8)),
                testing::ElementsAre(255, 0, 0));
    const std::string turned = "curves points=0,1;1,0 channel=green";
    EXPECT_THAT(run(turned, row_of({10, 20, 30}, 3, PixelType::u8)), testing::ElementsAre(10, 235, 30));
    EXPECT_THAT(run(turned, row_of({2, 0.25, -1}, 3)), testing::ElementsAre(2, 0.75, -1));
}

TEST_P(Points, NoiseIsNormalAndUnrelatedToItsNeighbours) {
    constexpr int side = 256;
    const Image black({side, side, 3, PixelType::f32});
    std::fill_n(black.data(), black.format().bytes(), std::byte{0});
    const std::vector<double> noise = run("noise amount=1", black);
    const std::vector<double> other = run("noise amount=1 seed=2", black);
    const auto mean_of = [&](const auto& term) {
        double sum = 0;
        for (std::size_t i = 0; i < noise.size(); ++i) sum += term(i);
        return sum / static_cast<double>(noise.size());
    };
    // Four standard errors of a mean of deviation 1.
    const double slack = 4 / std::sqrt(noise.size());
    EXPECT_NEAR(mean_of([&](std::size_t i) { return noise[i]; }), 0, slack);
    EXPECT_NEAR(mean_of([&](std::size_t i) { return noise[i] * noise[i]; }), 1, 1.5 * slack);
    EXPECT_NEAR(mean_of([&](std::size_t i) { return std::pow(noise[i], 4); }), 3, 10 * slack);
    EXPECT_NEAR(mean_of([&](std::size_t i) { return noise[i] * other[i]; }), 0, slack);
    for (const std::size_t apart : {1, 2, 3, 6, 3 * side - 3, 3 * side, 3 * side + 3, 6 * side})
        EXPECT_NEAR(mean_of([&](std::size_t i) { return noise[i] * noise[(i + apart) % noise.size()]; }), 0, slack)
            << apart;
}

ON_DEVICES(Points, "cpu", "opencl", "cuda");

TEST(PointErrors, NameTheCause) {
    const Format rgb{8, 8, 3};
    const Format grey{8, 9, 1};
    const std::vector<std::tuple<std::string, Format, std::string>> cases{
        {"logic mode=or", rgb, "add B=@in2"},
        {"logic B=@in2", rgb, "same size"},
        {"select", rgb, "same size"},
        {"composite", rgb, "same size"},
        {"expression formula=a b=@in2", rgb, "same size"},
        {"expression formula=a c=@in2", grey, "'b' is not connected"},
        {"in_range low=1,2", rgb, "low has 2 numbers"},
        {"curves points=0,0;0,1", rgb, "row 2"},
        {"curves points=0,0;128,100;255,255", rgb, "shares of white"},
        {"curves points=0,0,0;1,1,1", rgb, "an input and an output"},
        {"curves channel=red", grey, "has no red"},
        {"colormap", rgb, "put rgb2gray"},
        {"demosaic", rgb, "one channel"},
        {"threshold level=@in2", rgb, "takes a number"}};
    for (const auto& [text, format, cause] : cases) {
        Analysis analysis = analyse(chain(text), test_engine().catalogue, {{"in", format}, {"in2", grey}});
        EXPECT_THAT(analysis.errors[text.substr(0, text.find(' '))], testing::HasSubstr(cause)) << text;
    }
}

}  // namespace
}  // namespace pixelbench
