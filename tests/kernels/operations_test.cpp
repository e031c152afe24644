// What the conformance test's small noise images cannot show.
#include <gmock/gmock.h>

#include <limits>

#include "tests/kernels/drawn.hpp"
#include "tests/kernels/one_node.hpp"

namespace pixelbench {
namespace {

Image painted(const Format& format, const Picture::Function& sample) {
    const Image image(format);
    for (int i = 0; i < format.pixels() * format.channels; ++i) {
        const int pixel = i / format.channels;
        image.set(pixel % format.width, pixel / format.width, i % format.channels,
                  sample(pixel % format.width, pixel / format.width, i % format.channels));
    }
    return image;
}

Image float_row(const std::vector<double>& samples) {
    return painted({static_cast<int>(samples.size()), 1, 1, PixelType::f32},
                   [&](int x, int, int) { return samples[x]; });
}

class Operations : public OnEachDevice {
protected:
    static Image run(const std::string& chain, const Image& input) { return run_chain(GetParam(), chain, {input}); }
    static std::vector<double> run_row(const std::string& chain, const std::vector<double>& samples) {
        return Picture(run(chain, float_row(samples))).samples;
    }
};

auto close_to(const std::vector<double>& samples) {
    return testing::Pointwise(testing::NanSensitiveDoubleNear(1e-4), samples);
}

TEST_P(Operations, AChannelOfDataIsNoAlpha) {
    const Format format = Format{8, 4, 4}.as_data();
    const Image image =
        painted(format, [](int x, int, int c) { return std::array{40, 90, 160, x < 4 ? 0 : 200}.at(c); });
    const Image blurred = run("gaussian size=3", image);
    EXPECT_EQ(blurred.format(), format);
    for (int c = 0; c < 4; ++c) EXPECT_EQ(blurred.at(0, 0, c), image.at(0, 0, c));
    EXPECT_EQ(blurred.at(3, 0, 3), 50);
    EXPECT_EQ(run("invert", image).at(7, 0, 3), 55);
    const Image gray = run("rgb2gray", image);
    EXPECT_EQ(describe(gray.format()), "8x4 gray+data u8");
    EXPECT_EQ(gray.at(7, 0, 1), 200);
}

TEST_P(Operations, NormalizeSpansTheFiniteSamples) {
    // Long enough for whole vectors as well as a tail.
    std::vector<double> samples;
    std::vector<double> expected;
    for (int i = 0; i < 7; ++i) {
        samples.insert(samples.end(), {not_a_number, -2, infinity, 6, -infinity, 0});
        expected.insert(expected.end(), {not_a_number, 0, infinity, 1, -infinity, 0.25});
    }
    EXPECT_THAT(run_row("normalize", samples), close_to(expected));
    EXPECT_THAT(run_row("normalize", {-3e38, 0, 3e38}), close_to({0, 0.5, 1}));
    EXPECT_THAT(run_row("normalize", {not_a_number, not_a_number}), close_to({not_a_number, not_a_number}));
    EXPECT_THAT(run_row("normalize low=0.25", {7, 7}), close_to({0.25, 0.25}));
}

TEST_P(Operations, HistogramsClipInfinityAndSkipNan) {
    EXPECT_THAT(run_row("equalize", {not_a_number, -infinity, 0.3, 0.4, 0.5, infinity, not_a_number}),
                close_to({0, 0, 0.25, 0.5, 0.75, 1, 0}));
    EXPECT_THAT(run_row("otsu", {not_a_number, -infinity, 0.1, 0.9, infinity}), close_to({0, 0, 0, 1, 1}));
    for (const char* chain : {"equalize", "otsu"})
        EXPECT_THAT(run_row(chain, {not_a_number, not_a_number}), close_to({0, 0}));
}

TEST_P(Operations, HistogramsSpanEachChannelsFloats) {
    const Image counts = painted({8, 8, 3, PixelType::f32}, [](int x, int y, int c) {
        return (x < 4 && y < 4 ? 900 : 100) * std::array{1.0, 1e-9, 1e30}.at(c) - (c == 0 ? 5000 : 0);
    });
    const Image expected = painted(counts.format(), [](int x, int y, int) { return x < 4 && y < 4 ? 1 : 0; });
    for (const char* chain : {"otsu", "equalize"}) EXPECT_TRUE(same_pixels(expected, run(chain, counts))) << chain;
}

TEST_P(Operations, HiddenPixelsAreNotCounted) {
    for (const PixelType type : {PixelType::u8, PixelType::f32}) {
        const double unit = full_scale(type) / 255.0;
        // Two tones, between transparent black and transparent white.
        const Image cutout = painted({80, 4, 2, type}, [=](int x, int, int c) {
            return unit * (c == 0 ? std::array{0, 100, 150, 255} : std::array{0, 255, 9, 0}).at(x < 70 ? x / 30 : 3);
        });
        for (const char* chain : {"otsu", "equalize", "normalize"}) {
            const Image out = run(chain, cutout);
            EXPECT_NEAR(out.at(30, 0, 0), 0, 1e-6) << chain;
            EXPECT_NEAR(out.at(60, 0, 0), full_scale(type), 1e-6) << chain;
        }
    }
}

TEST_P(Operations, ResizePicksByCornersOrByCentres) {
    const std::vector<double> ramp{0, 1, 2, 3, 4, 5, 6, 7, 8};
    EXPECT_THAT(run_row("resize width=3 height=1 method=nearest", ramp), close_to({0, 3, 6}));
    EXPECT_THAT(run_row("resize width=3 height=1 method=nearest_exact", ramp), close_to({1, 4, 7}));
}

TEST_P(Operations, AntialiasGivesPillowsValues) {
    // By Pillow 9.4, in its mode F.
    const std::vector<double> row{0, 1, 0, 1, 0, 1, 9, 1, 0, 4};
    EXPECT_THAT(run_row("resize width=3 height=1 antialias=true method=linear", row),
                close_to({0.47458, 2.00000, 2.55932}));
    EXPECT_THAT(run_row("resize width=3 height=1 antialias=true method=cubic", row),
                close_to({0.25864, 2.09483, 2.72122}));
    EXPECT_THAT(run_row("resize width=3 height=1 antialias=true method=lanczos", row),
                close_to({0.06803, 2.13532, 2.88432}));
}

TEST_P(Operations, AreaIsTheMeanAlsoWhereOneSideGrows) {
    const Image stripes = painted({10, 20, 1}, [](int, int y, int) { return y % 5 == 0 ? 250 : 0; });
    EXPECT_THAT(Picture(run("resize width=11 height=4 method=area", stripes)).samples, testing::Each(50));
}

TEST_P(Operations, LetterboxIsWithinALevelOfOpenCvsOnBytes) {
    const Image frame = noise_image({1000, 563, 3});
    cv::Mat3b expected(640, 640, cv::Vec3b::all(114));
    cv::resize(cv::Mat3b(to_mat(Picture(frame))), expected(cv::Rect(0, 140, 640, 360)), {640, 360});
    const cv::Mat3b ours(to_mat(Picture(run("letterbox width=640 height=640 fill=114", frame))));
    EXPECT_LE(cv::norm(expected, ours, cv::NORM_INF), 1);
}

TEST_P(Operations, OverlayLiesAtItsAnchorAndChangesNothingElse) {
    const Image photo = noise_image({300, 200, 3});
    const Image mark = painted({20, 10, 2, PixelType::u16}, [](int, int, int) { return 65535; });
    const Image out = run_chain(GetParam(), "overlay margin=5% scale=0.2", {photo, mark});
    const cv::Rect place(230, 160, 60, 30);
    EXPECT_TRUE(same_pixels(
        painted(photo.format(), [&](int x, int y, int c) { return place.contains({x, y}) ? 255 : photo.at(x, y, c); }),
        out));
}

TEST_P(Operations, StandardizeTakesANumberForAChannelOfData) {
    const Image image = painted(Format{1, 1, 4}.as_data(), [](int, int, int) { return 255; });
    EXPECT_THAT(Picture(run("standardize mean=0,0.5,1,2 std=0.5", image)).samples, close_to({2, 1, 0, -2}));
}

TEST_P(Operations, CurvesGoOnBeyondTheRangeOfFloats) {
    EXPECT_THAT(run_row("gamma gamma=2", {-0.25, 0, 4, infinity, not_a_number}),
                close_to({-0.5, 0, 2, infinity, not_a_number}));
}

TEST_P(Operations, HiddenColourDoesNotBleed) {
    // Opaque grey 200 on the left; on the right, fully transparent white or black.
    const auto half_hidden = [](double hidden) {
        return painted({24, 12, 2, PixelType::u8},
                       [=](int x, int, int c) { return x < 11 ? (c == 0 ? 200 : 255) : (c == 0 ? hidden : 0); });
    };
    for (const char* chain : {"resize scale=0.7", "resize scale=1.7 method=lanczos", "rotate angle=20", "box",
                              "bilateral size=3 sigma_color=200%", "unsharp sigma=0.4", "blend"}) {
        SCOPED_TRACE(chain);
        for (const double hidden : {0, 255}) {
            std::vector inputs{half_hidden(hidden)};
            if (chain == std::string("blend")) inputs.push_back(run_chain("cpu", "flip", inputs));
            const Picture out(run_chain(GetParam(), chain, inputs));
            int visible = 0;
            for (std::size_t i = 0; i < out.samples.size(); i += 2) {
                if (out.samples[i + 1] == 0) continue;
                ASSERT_EQ(out.samples[i], 200);
                ++visible;
            }
            EXPECT_GT(visible, 40);
        }
    }
}

TEST_P(Operations, NearestTakesTheSamePixelFarFromTheOrigin) {
    const Image ramp = painted({60001, 1, 1, PixelType::u16}, [](int x, int, int) { return x; });
    const Image resized = run("resize width=42007 method=nearest", ramp);
    for (int x = 0; x < 42007; ++x) ASSERT_EQ(resized.at(x, 0, 0), std::int64_t{x} * 60001 / 42007) << x;
    // Every other position is a tie, which goes up.
    const Image warped = run("warp matrix=1.5,0,0;0,1,0 inverse=true width=40000 method=nearest", ramp);
    for (int x = 0; x < 40000; ++x) ASSERT_EQ(warped.at(x, 0, 0), (3 * x + 1) / 2) << x;
}

TEST_P(Operations, WarpKeepsItsPrecisionFarFromTheOrigin) {
    const Image stripes = painted({60000, 1, 1, PixelType::u16}, [](int x, int, int) { return x % 2 * 65535; });
    const Image out = run("warp matrix=0.9,0,59000.123;0,1,0 inverse=true width=500", stripes);
    for (int x = 0; x < 500; ++x)
        ASSERT_NEAR(out.at(x, 0, 0), 65535 * std::abs(std::remainder(0.9 * x + 59000.123, 2)), 1) << x;
}

TEST_P(Operations, WarpCrossesTheHorizon) {
    const Image image = noise_image({40, 40, 1, PixelType::u16});
    // The divisor is 0 in column 16, at the centre of a tile.
    const std::string chain = "warp matrix=1,0,0;0,1,0;-0.0625,0,1 inverse=true method=nearest border=reflect";
    const Image out = run(chain, image);
    EXPECT_EQ(out.at(8, 5, 0), image.at(16, 10, 0));
    EXPECT_TRUE(same_pixels(run_chain("cpu", chain, {image}), out));
}

TEST_P(Operations, LargeBoxesAreExactMeans) {
    const Image image = noise_image({150, 70, 1, PixelType::u8});
    for (const int size : {31, 255}) {
        const Picture expected = blur(Picture(image), std::vector(size, 1.0), "reflect101");
        const Image out = run("box size=" + std::to_string(size), image);
        EXPECT_LT(cv::norm(to_mat(expected), to_mat(Picture(out)), cv::NORM_INF), 0.5001);
    }
}

TEST_P(Operations, ManyTilesMeetTheReference) {
    const Image image = noise_image({701, 140, 3, PixelType::u8});
    const auto references = all_references();
    for (const std::string chain :
         {"resize scale=0.5 method=lanczos", "resize scale=1.1", "resize scale=0.501 method=lanczos antialias=true",
          "resize scale=0.251 method=lanczos antialias=true", "resize scale=0.126 method=lanczos antialias=true",
          "resize scale=0.05 antialias=true", "letterbox width=300 height=200", "transpose", "flip direction=both",
          "crop x=101 y=3", "rotate angle=7", "warp matrix=1,0.1,3;0,1.1,-9;0.0003,0.001,1", "canny low=500 high=1000",
          "normalize", "equalize"}) {
        SCOPED_TRACE(chain);
        const Operation& operation = test_engine().catalogue.at(chain.substr(0, chain.find(' ')));
        const Arguments arguments(operation.parameters,
                                  parse_chain(chain, test_engine().catalogue).find(operation.name)->params);
        const cv::Mat expected = to_mat(references.at(operation.name).define(arguments, {Picture(image)})).reshape(1);
        const Image out = run(chain, image);
        EXPECT_LT(cv::norm(cv::min(cv::max(expected, 0), 255), to_mat(Picture(out)).reshape(1), cv::NORM_INF), 0.51);
        EXPECT_TRUE(same_pixels(run_chain("cpu", chain, {image}), out));
    }
}

TEST_P(Operations, CannyFollowsALongWindingEdge) {
    // A faint band that winds down the image, and is bright at one end only if `seed` says so.
    const auto winding = [](double seed) {
        return painted({200, 300, 1, PixelType::u8}, [=](int x, int y, int) {
            const bool along = y % 20 >= 5 && y % 20 < 11 && x >= 10 && x < 190;
            const bool turn = y >= 5 && y < 290 && std::abs(x - ((y - 5) / 20 % 2 == 0 ? 187 : 12)) < 3;
            return along || turn ? 40 + (y < 11 ? seed * std::max(0, 60 - x) : 0) : 0;
        });
    };
    const Reference reference = all_references().at("canny");
    const Arguments arguments(test_engine().catalogue.at("canny").parameters, {{"low", 100.0}, {"high", 300.0}});
    const Picture seeded(run("canny low=100 high=300", winding(1)));
    EXPECT_EQ(seeded.samples, reference.define(arguments, {Picture(winding(1))}).samples);
    EXPECT_GT(cv::countNonZero(to_mat(seeded).rowRange(280, 300)), 100);
    EXPECT_EQ(cv::countNonZero(to_mat(Picture(run("canny low=100 high=300", winding(0))))), 0);
}

TEST_P(Operations, LowRankComesCloseToTheTruncatedSvd) {
    const Image waves = painted({70, 50, 1, PixelType::f32},
                                [](int x, int y, int) { return std::sin(0.002 * x * y) + 0.1 * (x * y % 7); });
    const cv::Mat matrix = to_mat(Picture(waves));
    const double best = cv::norm(cv::SVD(matrix).w.rowRange(4, 50));
    EXPECT_NEAR(cv::norm(matrix, to_mat(Picture(run("low_rank rank=4 iterations=8 variant=tiled", waves)))), best,
                0.01 * best);
    // More rank than the image has.
    for (const double level : {0.0, 0.5}) {
        const Image flat = painted(waves.format(), [=](int, int, int) { return level; });
        EXPECT_THAT(Picture(run("low_rank variant=tiled", flat)).samples, close_to(Picture(flat).samples));
    }
}

ON_DEVICES(Operations, "cpu", "opencl", "cuda");

TEST(OperationSizes, ResizeKeepsProportions) {
    const Image image = noise_image({300, 200, 1, PixelType::u8});
    const std::map<std::string, std::string> sizes{{"height=50", "75x50"},
                                                   {"width=60 height=60 fit=true", "60x40"},
                                                   {"width=60 height=60", "60x60"},
                                                   {"scale=0.001", "1x1"},
                                                   {"width=900 height=900 fit=true enlarge=false", "300x200"},
                                                   {"width=900 height=100 fit=true enlarge=false", "150x100"},
                                                   {"width=900 height=100 enlarge=false", "300x100"}};
    for (const auto& [parameters, size] : sizes)
        EXPECT_THAT(describe(run_chain("cpu", "resize " + parameters, {image}).format()),
                    testing::StartsWith(size + " "));
}

TEST(OperationErrors, NameTheCause) {
    const Image rgb = noise_image({20, 10, 3, PixelType::u8});
    const Image small = noise_image({5, 5, 1, PixelType::u8});
    const std::vector<std::tuple<std::string, std::vector<Image>, std::string>> cases{
        {"resize", {rgb}, "give either a scale"},
        {"resize scale=2 width=9", {rgb}, "give either a scale"},
        {"resize width=16777216", {rgb}, "16777216x8388608"},
        {"letterbox width=640", {rgb}, "'height' must be given"},
        {"standardize mean=1,2 std=1", {rgb}, "mean has 2 numbers; for 20x10 rgb u8 give one, or 3"},
        {"standardize mean=0 std=1,0,1", {rgb}, "out of range"},
        {"crop x=15 width=6", {rgb}, "6x10 at 15, 0 reaches beyond the image, which is 20x10"},
        {"crop y=10", {rgb}, "reaches beyond the image"},
        {"pad left=16777216", {rgb}, "16777236x10"},
        {"warp matrix=1,2,0;2,4,0", {rgb}, "no inverse"},
        {"warp matrix=1,0;0,1", {rgb}, "2 columns"},
        {"colorspace from=hsv to=lab", {rgb}, "must be rgb"},
        {"channel index=3", {rgb}, "no channel 3"},
        {"merge", {rgb, rgb}, "6 channels"},
        {"merge", {rgb, small}, "same size and type"},
        {"levels black=200 white=50%", {rgb}, "200 and 127.5"},
        {"gamma gamma=0", {rgb}, "out of range"},
        {"arithmetic", {rgb, small}, "same size"},
        {"blend", {rgb, rgb, small}, "the mask"},
        {"box size=4", {rgb}, "odd"},
        {"canny low=90 high=30", {rgb}, "90 and 30"},
        {"quantize", {rgb}, "f32 coefficients"},
        {"dft_filter pass=band cutoff=0.5 upper=0.2", {rgb}, "upper must be above"}};
    for (const auto& one : cases) {
        EXPECT_THAT([&] { run_chain("cpu", std::get<0>(one), std::get<1>(one)); },
                    testing::ThrowsMessage<UsageError>(testing::HasSubstr(std::get<2>(one))))
            << std::get<0>(one);
    }
}

}  // namespace

}  // namespace pixelbench
