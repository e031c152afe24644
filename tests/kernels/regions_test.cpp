// Distances, floods and skeletons across many tiles and bands, scikit-image's values, and samples that are no numbers.
#include "tests/kernels/regions.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "tests/kernels/drawn.hpp"
#include "tests/kernels/one_node.hpp"

namespace pixelbench {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Image listed(PixelType type, int height, const std::vector<double>& levels) {
    const int width = static_cast<int>(levels.size()) / height;
    return drawn({width, height, 1, type}, [&](int x, int y) { return levels[y * width + x]; });
}

/// One line from the top left corner inwards.
Image spiral(int width, int height) {
    return drawn({width, height, 1}, [&](int x, int y) {
        const int inset = std::min({x, y, width - 1 - x, height - 1 - y});
        return (inset % 2 == 0) != (x == inset && y == inset + 1) ? 9 : 0;
    });
}

class Regions : public OnEachDevice {
protected:
    static Image run(const std::string& chain, const std::vector<Image>& inputs) {
        return run_chain(GetParam(), chain, inputs);
    }

    static std::vector<double> samples(const std::string& chain, const std::vector<Image>& inputs) {
        return Picture(run(chain, inputs)).samples;
    }

    static void expect_as_defined(const std::string& chain, const std::vector<Image>& inputs) {
        const std::string name = chain.substr(0, chain.find(' '));
        const Catalogue& catalogue = test_engine().catalogue;
        const Arguments arguments(catalogue.at(name).parameters, parse_chain(chain, catalogue).find(name)->params);
        const Picture defined = all_references().at(name).define(arguments, Pictures(inputs.begin(), inputs.end()));
        EXPECT_TRUE(
            same_pixels(drawn(defined.format, [&](int x, int y) { return defined(x, y, 0); }), run(chain, inputs)))
            << chain << " on " << describe(inputs[0].format());
    }
};

TEST_P(Regions, GiveWhatScikitImageGives) {
    constexpr PixelType u8 = PixelType::u8;
    constexpr PixelType u32 = PixelType::u32;
    const Image image =
        listed(u8, 6, {31, 41, 4,  15, 28, 19, 16, 7,  18, 11, 27, 35, 12, 22, 25, 20, 40, 13, 10, 39, 34,
                       26, 17, 38, 32, 14, 2,  24, 36, 29, 6,  37, 33, 21, 0,  3,  30, 9,  8,  23, 1,  5});
    const Image seeds = sketched(u8, {".#.....", ".......", ".......", ".......", ".....#.", "#......"});
    EXPECT_THAT(samples("reconstruct", {seeds, image}),
                ElementsAre(31, 41, 4, 15, 21, 19, 16, 7, 18, 11, 21, 21, 12, 21, 21, 20, 21, 13, 10, 21, 21, 21, 17,
                            21, 21, 14, 2, 21, 21, 21, 6, 21, 21, 21, 0, 3, 21, 9, 8, 21, 1, 5));
    EXPECT_TRUE(same_pixels(sketched(u8, {".#.....", ".......", "..#..#.", ".......", "#......", "......."}),
                            run("local_maxima", {image})));
    EXPECT_TRUE(same_pixels(sketched(u8, {".#.....", ".......", "..#..#.", ".......", ".......", "......."}),
                            run("local_maxima prominence=8", {image})));
    const Image markers = sketched(u32, {"..1....", "3......", ".......", ".......", "......2", "..4...."});
    EXPECT_TRUE(same_pixels(sketched(u32, {"3111111", "3311211", "3312222", "3342222", "3444222", "4444222"}),
                            run("watershed", {image, markers})));
    EXPECT_TRUE(same_pixels(sketched(u32, {"3111222", "3111222", "3312222", "4444222", "4444222", "4444222"}),
                            run("watershed connectivity=8", {image, markers})));
    EXPECT_TRUE(same_pixels(sketched(u32, {"1111...", "1111...", "111.222", "33.2222", "3332222", "3332222"}),
                            run("expand_labels distance=2.3",
                                {sketched(u32, {".1.....", ".......", ".......", ".......", ".....2.", "3......"})})));
    const Image shape = sketched(u8, {"............", "#########...", "#########...", "###.#####...", "############",
                                      "############", "############", "........####"});
    EXPECT_TRUE(same_pixels(sketched(u8, {"............", "............", "...#........", "..#.#.......",
                                          "...#####....", "........#...", ".........#..", "............"}),
                            run("skeletonize", {shape})));
}

TEST_P(Regions, DistancesAreExactFarFromTheZeros) {
    cv::RNG random(1);
    // The last needs 64 bits for its squares, and a search in two steps on a GPU.
    for (const Format format : {Format{500, 200, 1}, Format{40, 2100, 1}, Format{50'000, 3, 1}}) {
        for (const int zeros : {1, 40}) {
            const Image mask = drawn(format, [](int, int) { return 1; });
            for (int i = 0; i < zeros; ++i) {
                const int x = random.uniform(0, format.width);
                mask.set(x, random.uniform(0, format.height), 0, 0);
            }
            EXPECT_LE(
                cv::norm(to_mat(Picture(run("distance", {mask}))) / (to_mat(regions::distances(Picture(mask))) + 1e-30),
                         to_mat(Picture(mask)), cv::NORM_INF),
                2e-7);
        }
    }
    const auto ring = [](int x, int y) {
        return std::abs(std::hypot(x - 90, y - 80) - 70) < 0.5 ? 1 + x + 200 * y : 0;
    };
    expect_as_defined("expand_labels distance=1e9", {drawn({170, 160, 1, PixelType::u32}, ring)});
}

TEST_P(Regions, AnImageWithNothingToFindIsDefined) {
    const Image flat = drawn({70, 40, 1}, [](int, int) { return 7; });
    const Image empty = drawn(flat.format(), [](int, int) { return 0; });
    EXPECT_THAT(samples("distance", {flat}), Each(HUGE_VAL));
    EXPECT_THAT(samples("expand_labels distance=1e9", {empty}), Each(0));
    EXPECT_THAT(samples("local_maxima", {flat}), Each(0));
    EXPECT_THAT(samples("watershed", {flat, empty}), Each(0));
    EXPECT_THAT(samples("split_objects", {flat}), Each(1));
    EXPECT_THAT(samples("split_objects", {empty}), Each(0));
}

TEST_P(Regions, FloodsFollowASpiral) {
    const Image path = spiral(83, 70);
    const Image start = drawn(path.format(), [](int x, int y) { return x + y == 0 ? 200 : 0; });
    EXPECT_TRUE(same_pixels(path, run("reconstruct connectivity=4", {start, path})));
    const Image markers = drawn(path.format(), [](int x, int y) { return x == y && x % 24 == 0 ? x + 1 : 0; });
    // Most of the path is farther from a marker than steps are counted.
    expect_as_defined("watershed", {path, markers, path});
    expect_as_defined("watershed basins=bright connectivity=8", {path, markers});
}

TEST_P(Regions, FloodsCrossTilesAndBands) {
    cv::RNG random(2);
    const Format format{115, 99, 1};
    const Image hills = drawn(format, [&](int x, int y) {
        return std::floor(8 + 3 * std::sin(x / 17.0) + 3 * std::cos(y / 11.0 + x / 40.0)) + (random.uniform(0, 9) == 0);
    });
    const Image markers =
        drawn(format, [&](int, int) { return random.uniform(0, 1500) == 0 ? random.uniform(1, 255) : 0; });
    for (const Image& image : {hills, noise_image(format)}) {
        for (const std::string connectivity : {"4", "8"}) {
            expect_as_defined("watershed connectivity=" + connectivity, {image, markers});
            expect_as_defined("reconstruct connectivity=" + connectivity, {markers, image});
        }
    }
}

TEST_P(Regions, NotANumberIsAWall) {
    const auto row = [](const std::vector<double>& levels) { return listed(PixelType::f32, 1, levels); };
    const Image image = row({-HUGE_VAL, -2, -3, not_a_number, 1, HUGE_VAL, -0.0, 0});
    EXPECT_THAT(samples("local_maxima", {image}), ElementsAre(0, 255, 0, 0, 0, 255, 0, 0));
    EXPECT_THAT(samples("watershed", {image, row({5, 0, 0, 6, 0, 0, 0, 0})}), ElementsAre(5, 5, 5, 0, 0, 0, 0, 0));
    EXPECT_TRUE(same_pixels(row({-HUGE_VAL, -9, -9, not_a_number, 1, 4, 0, 0}),
                            run("reconstruct", {row({-9, -9, not_a_number, 9, 0, 4, -1, -1}), image})));
}

TEST_P(Regions, ThinningCrossesTilesAndRounds) {
    const auto blot = [](int x, int y) { return std::hypot(x - 40, y - 215) < 29 || std::abs(x - y / 4) < 6; };
    expect_as_defined("skeletonize", {drawn({75, 250, 1}, blot)});
}

TEST_P(Regions, TouchingDiscsAreSplitAndOtherShapesAreNot) {
    cv::Mat1b mask(120, 200, std::uint8_t{0});
    cv::ellipse(mask, {140, 30}, {50, 16}, 20, 0, 360, 255, cv::FILLED);
    cv::circle(mask, {30, 40}, 20, 255, cv::FILLED);
    cv::circle(mask, {58, 50}, 16, 255, cv::FILLED);
    cv::line(mask, {20, 85}, {180, 105}, 255, 11);
    mask(118, 3) = 255;
    const Image labels = run("split_objects", {drawn({200, 120, 1}, [&](int x, int y) { return mask(y, x); })});
    EXPECT_THAT((std::array{labels.at(140, 30, 0), labels.at(30, 40, 0), labels.at(58, 50, 0), labels.at(100, 95, 0),
                            labels.at(3, 118, 0)}),
                ElementsAre(1, 2, 3, 4, 5));
    EXPECT_EQ(cv::countNonZero((to_mat(Picture(labels)) != 0) != mask), 0);
}

TEST_P(Regions, SayWhatTheyRefuse) {
    const Image gray = noise_image({8, 8, 1});
    const Image color = noise_image({8, 8, 3});
    EXPECT_THAT([&] { run("local_maxima", {color}); }, ThrowsMessage<UsageError>(HasSubstr("rgb2gray")));
    EXPECT_THAT(([&] { run("watershed", {gray, color}); }), ThrowsMessage<UsageError>(HasSubstr("put label first")));
    EXPECT_THAT(([&] { run("watershed", {gray, noise_image({8, 9, 1})}); }),
                ThrowsMessage<UsageError>(HasSubstr("same size")));
}

ON_DEVICES(Regions, "cpu", "opencl", "cuda");

}  // namespace
}  // namespace pixelbench
