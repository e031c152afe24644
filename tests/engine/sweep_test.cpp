#include "core/bench/sweep.hpp"

#include "core/image/tiled.hpp"
#include "tests/core/support.hpp"
#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

Result swept(const std::string& text, const std::string& axis) {
    BenchOptions options = sweep_options();
    options.devices = {"cpu"};
    options.iterations = 1;
    options.warmup = 0;
    options.ceilings = false;
    return sweep(test_engine(), chain(text), {{"in", "noise", noise_image({200, 100, 1})}}, parse_sweep_axis(axis),
                 options);
}

std::vector<std::string> labels_of(const Result& result) {
    std::vector<std::string> labels;
    for (const SweepPoint& point : result.sweep->points) labels.push_back(point.label);
    return labels;
}

TEST(Sweeps, SizesRiseInTheInputsProportionsAndIncludeItsOwn) {
    std::vector<std::string> labels = labels_of(swept("invert", "size"));
    labels.resize(2);
    EXPECT_THAT(labels, ElementsAre("91x45", "200x100"));
}

TEST(Sweeps, GivenSizesAreMeasuredInOrder) {
    const Result result = swept("invert", "size=640X480, 32x32,32x32");
    EXPECT_THAT(labels_of(result), ElementsAre("32x32", "640x480"));
    EXPECT_EQ(result.sweep->points[1].value, 640 * 480);
    EXPECT_EQ(result.sweep->points[1].runs.at(0).steps.at(0).memory_bytes, 2U * 640 * 480);
    EXPECT_EQ(result.runs.at(0).steps.at(0).memory_bytes, 2U * 200 * 100);
}

TEST(Sweeps, AParameterTakesEachValue) {
    const Result result = swept("gaussian size=5", "gaussian.size=31,3");
    EXPECT_THAT(labels_of(result), ElementsAre("3", "31"));
    EXPECT_GT(result.sweep->points[1].runs.at(0).steps.at(0).flops,
              5 * result.sweep->points[0].runs.at(0).steps.at(0).flops);
    EXPECT_FALSE(swept("sobel", "sobel.norm=l2,l1").sweep->points.at(0).value);
}

TEST(Sweeps, APointThatCannotRunIsLeftOutWithItsCause) {
    const Result result = swept("crop width=150 height=50", "size=16x16,300x300");
    EXPECT_THAT(labels_of(result), ElementsAre("300x300"));
    EXPECT_THAT(result.sweep->warnings, ElementsAre(HasSubstr("16x16 is left out: node 'crop'")));
}

TEST(Sweeps, AWrongAxisIsRefusedWithItsCause) {
    for (const auto& [axis, cause] : {std::pair("sise", "size, size=WxH"),
                                      {"size=12", "no size"},
                                      {"size=1e9x1e9", "limit"},
                                      {"gaussian.size", "NODE.PARAM=A,B,C"},
                                      {"gausian.size=3", "did you mean"},
                                      {"gaussian.size=3,4", "odd"}}) {
        EXPECT_THAT(failure_of<UsageError>([text = axis] { swept("gaussian size=5", text); }), HasSubstr(cause));
    }
}

TEST(Sweeps, AnImageIsCutOrRepeated) {
    const Image image({2, 2, 1, PixelType::u16});
    for (int at = 0; at < 4; ++at) image.set(at % 2, at / 2, 0, 1000 * at);
    EXPECT_THAT(samples_of(tiled(image, 3, 3)), ElementsAre(0, 1000, 0, 2000, 3000, 2000, 0, 1000, 0));
    EXPECT_THAT(samples_of(tiled(image, 1, 2)), ElementsAre(0, 2000));
}

}  // namespace
}  // namespace pixelbench
