// Objects that span many tiles and bands, scikit-image's values, and labels in the operations that only carry them.
#include <gmock/gmock.h>

#include <random>

#include "core/error.hpp"
#include "core/graph/chain.hpp"
#include "core/image/label_color.hpp"
#include "tests/kernels/components.hpp"
#include "tests/kernels/drawn.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Image labelled_on(const std::string& device, const std::string& chain, const Image& input, const Image& second = {}) {
    Pipeline pipeline = parse_chain(chain, test_engine().catalogue);
    Images sources{{"in", input}};
    if (!second.empty()) {
        pipeline.nodes.push_back({"in2", "input"});
        pipeline.find(chain.substr(0, chain.find(' ')))->inputs.emplace_back("in2");
        sources["in2"] = second;
    }
    return run_poisoned(pipeline, sources, {.device = device}).at("out");
}

/// Noise about as dense as it must be to percolate, a spiral, a checkerboard with and without flaws, a comb and one
/// object that is all.
std::vector<Image> hard_masks() {
    const Format format{577, 470, 1};
    std::mt19937 random(1);
    const auto spiral = [&](int x, int y) {
        const int inset = std::min({x, y, format.width - 1 - x, format.height - 1 - y});
        return (inset % 2 == 0) != (x == inset && y == inset + 1);
    };
    return {drawn(format, [&](int, int) { return random() % 100 < 41; }),
            drawn(format, [&](int, int) { return random() % 100 < 59; }),
            drawn(format, spiral),
            drawn(format, [](int x, int y) { return (x + y) % 2; }),
            drawn(format, [&](int x, int y) { return (x + y) % 2 != (random() % 100 < 3); }),
            drawn(format, [&](int x, int y) { return x % 2 == 0 || y == format.height - 1; }),
            drawn(format.with_size(512, 600), [](int, int) { return 1; })};
}

class Components : public OnEachDevice {
protected:
    static Image run(const std::string& chain, const Image& input, const Image& second = {}) {
        return labelled_on(GetParam(), chain, input, second);
    }
    static std::vector<double> samples(const std::string& chain, const Image& input) {
        return Picture(run(chain, input)).samples;
    }

    const Image cells =
        sketched(PixelType::u32, {"111..22..", "1.1.2222.", "11122222.", ".1..222..", "....5...5", "7..555..5"});
};

TEST_P(Components, HardShapesMeetTheReferences) {
    const auto references = all_references();
    for (const Image& mask : hard_masks()) {
        for (const char* name : {"label", "fill_holes", "filter_objects"}) {
            for (const std::string& setting : references.at(name).cases) {
                const std::string chain = name + (" " + setting);
                const Arguments arguments(test_engine().catalogue.at(name).parameters,
                                          parse_chain(chain, test_engine().catalogue).find(name)->params);
                ASSERT_TRUE(samples(chain, mask) == references.at(name).define(arguments, {Picture(mask)}).samples)
                    << chain;
            }
        }
    }
}

TEST_P(Components, MeasuresHardShapesWithSumsBeyond32Bits) {
    const Reference reference = all_references().at("measure");
    for (const Image& mask : hard_masks()) {
        const Image labels = labelled_on("cpu", "label connectivity=4", mask);
        const Image image = noise_image(mask.format().with(PixelType::u16));
        const Table expected = reference.tabulate({{}, {}}, {Picture(labels), Picture(image)});
        const Table table = table_of(run("measure max_objects=200000", labels, image));
        ASSERT_EQ(table.rows(), expected.rows());
        for (std::size_t i = 0; i < table.cells.size(); ++i)
            ASSERT_NEAR(table.cells[i], expected.cells[i], 1e-11 * expected.cells[i]) << "cell " << i;
    }
}

TEST_P(Components, MeasuresAsRegionprops) {
    const Image image = drawn(cells.format().with(PixelType::u16), [](int x, int y) { return 7 * x + 3 * y * y; });
    // From scikit-image 0.19.
    const std::vector<std::vector<double>> rows{
        {1, 9, 0, 0, 3, 4, 1, 1.2222222222, 9.2071067812, 14.6666666667, 0, 34, 132},
        {2, 14, 3, 0, 5, 4, 5.2142857143, 1.6428571429, 11.0710678119, 47.4285714286, 31, 69, 664},
        {5, 6, 3, 4, 6, 2, 5.3333333333, 4.6666666667, 4.6213203436, 103.3333333333, 76, 131, 620},
        {7, 1, 0, 5, 1, 1, 0, 5, 0, 75, 75, 75, 75}};
    const Table table = table_of(run("measure", cells, image));
    ASSERT_EQ(table.cells.size(), rows.size() * 13);
    for (std::size_t i = 0; i < table.cells.size(); ++i) EXPECT_NEAR(table.cells[i], rows[i / 13][i % 13], 1e-9) << i;
}

TEST_P(Components, EachObjectsFloatsKeepTheirOwnPrecision) {
    const Table table = table_of(run("measure", row_of(PixelType::u32, {1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0}),
                                     row_of(PixelType::f32, {0x1p120, 0x1p119, -0x1p-140, -0x3p-140, 1, NAN, 1,
                                                             INFINITY, INFINITY, -INFINITY, NAN})));
    const auto levels = [&](int row) { return std::vector{table.at(row, 10), table.at(row, 11), table.at(row, 12)}; };
    EXPECT_THAT(levels(0), ElementsAre(0x1p119, 0x1p120, 0x3p119));
    EXPECT_THAT(levels(1), ElementsAre(-0x3p-140, -0x1p-140, -0x4p-140));
    EXPECT_THAT(levels(2), testing::Each(testing::IsNan()));
    EXPECT_THAT(levels(3), ElementsAre(1, INFINITY, INFINITY));
    EXPECT_THAT(levels(4), ElementsAre(-INFINITY, INFINITY, testing::IsNan()));
}

TEST_P(Components, ALabelBeyondTheRoomIsAnErrorThatNamesTheCure) {
    const Image labels = row_of(PixelType::u32, {70000, 0, 3});
    const auto names_both = ThrowsMessage<Error>(testing::AllOf(HasSubstr("70000"), HasSubstr("max_objects")));
    EXPECT_THAT([&] { table_of(run("measure", labels)); }, names_both);
    EXPECT_THAT([&] { run("filter_objects", labels); }, names_both);
    EXPECT_THROW(table_of(run("measure", row_of(PixelType::u32, {4294967295.0}))), Error);
    EXPECT_EQ(table_of(run("measure max_objects=70000", labels)).at(1, 0), 70000);
    EXPECT_THAT(samples("filter_objects max_objects=70000", labels), ElementsAre(2, 0, 1));
}

TEST_P(Components, OutlinesAsFindBoundaries) {
    // From scikit-image 0.19.
    const std::map<std::string, std::vector<std::string>> modes{
        {"thick", {".#######.", "#####..##", "####...##", "#########", "##.######", "####.####"}},
        {"inner", {".##..##..", "#.#.#..#.", "####...#.", ".#..###..", "....#...#", "#..#.#..#"}},
        {"outer", {"...##..#.", ".###....#", "..##....#", "#.####.##", "##.#####.", ".##...##."}}};
    for (const auto& [mode, rows] : modes)
        EXPECT_TRUE(same_pixels(sketched(PixelType::u8, rows), run("outline mode=" + mode, cells))) << mode;
}

TEST_P(Components, AGapBetweenObjectsIsNoHole) {
    EXPECT_TRUE(same_pixels(sketched(PixelType::u32, {"1111122", "11111.2", "1111122"}),
                            run("fill_holes", sketched(PixelType::u32, {"1111122", "1..11.2", "1111122"}))));
}

TEST_P(Components, ConvertKeepsTheNumbersOfLabels) {
    const Image labels = row_of(PixelType::u32, {0, 7, 300, 70000, 4294967295.0});
    EXPECT_THAT(samples("convert to=u8", labels), ElementsAre(0, 7, 255, 255, 255));
    EXPECT_THAT(samples("convert to=u16", labels), ElementsAre(0, 7, 300, 65535, 65535));
    EXPECT_THAT(samples("convert to=f32", labels), ElementsAre(0, 7, 300, 70000, 0x1p32));
    EXPECT_TRUE(same_pixels(labels, run("convert to=u32", labels)));
    EXPECT_THAT(samples("convert to=u32", row_of(PixelType::u16, {0, 7, 65535})), ElementsAre(0, 7, 65535));
    EXPECT_THAT(samples("convert to=u32", row_of(PixelType::f32, {-3, NAN, 6.7, 70000})), ElementsAre(0, 0, 7, 70000));
}

TEST_P(Components, LabelsMoveAsTheirPlacesDo) {
    const Format format{37, 21, 1, PixelType::u32};
    const auto label_at = [](double place) { return std::fmod(place * 2654435761.0, 0x1p32); };
    const Image places = drawn(format.with(PixelType::u16), [](int x, int y) { return 1 + x + 37 * y; });
    const Image labels = drawn(format, [&](int x, int y) { return label_at(places.at(x, y, 0)); });
    for (const char* chain :
         {"crop x=3 y=2 width=20", "pad left=3 bottom=2", "pad top=4 border=reflect", "flip", "transpose",
          "rotate angle=-90", "resize scale=1.7 method=nearest", "resize scale=0.6 method=nearest_exact"}) {
        const Image moved = labelled_on("cpu", chain, places);
        EXPECT_TRUE(same_pixels(
            drawn(moved.format().with(PixelType::u32), [&](int x, int y) { return label_at(moved.at(x, y, 0)); }),
            run(chain, labels)))
            << chain;
    }
    for (const char* chain : {"resize scale=2", "rotate angle=20", "pad left=1 fill=3"})
        EXPECT_THAT([&] { run(chain, labels); }, ThrowsMessage<UsageError>(HasSubstr("labels"))) << chain;
}

ON_DEVICES(Components, "cpu", "opencl", "cuda");

TEST(LabelColor, IsFarFromBlackAndFromTheNextLabels) {
    const auto distance = [](std::uint32_t first, std::uint32_t second) {
        return cv::norm(label_color(first), label_color(second), cv::NORM_L1);
    };
    for (std::uint32_t label = 1; label <= label_color_period; ++label) {
        EXPECT_GE(distance(label, 0), 170) << label;
        for (std::uint32_t step = 1; step <= 4; ++step)
            EXPECT_GE(distance(label, label + step), 60) << label << " + " << step;
    }
}

}  // namespace
}  // namespace pixelbench
