#include <fmt/core.h>

#include "app/library/presets.hpp"
#include "app/library/standard_engine.hpp"
#include "core/execute/job.hpp"
#include "tests/cli/real_program.hpp"

namespace pixelbench::app {
namespace {

/// Grey at 40% and opaque, in formats that one folder may hold.
class Presets : public CommandLine {
protected:
    static Image flat(const Format& format, double share = 0.4) {
        const Image image(format);
        for (int i = 0; i < format.pixels() * format.channels; ++i) {
            const int pixel = i / format.channels;
            const int channel = i % format.channels;
            image.set(pixel % format.width, pixel / format.width, channel,
                      full_scale(format.type) * (channel < format.color_channels() ? share : 1));
        }
        return image;
    }

    void SetUp() override {
        std::filesystem::create_directories(scratch / "in/deep");
        for (const auto& [name, format] : formats) library::save_image(scratch / ("in/" + name + ".png"), flat(format));
    }

    const std::map<std::string, Format> formats{{"wide", {2560, 320, 3}},
                                                {"tall", {90, 120, 1}},
                                                {"deep/cutout", {200, 100, 4, PixelType::u16}},
                                                {"deep/gray", {640, 480, 2}}};
};

TEST_F(Presets, TensorGivesOneShapeForAnyImage) {
    Engine engine = library::make_engine();
    for (const auto& [name, format] : formats) {
        SCOPED_TRACE(name);
        const Image out =
            run_pipeline(engine, library::load_preset("tensor"), {{"in", flat(format)}}, {}).images.at("out");
        ASSERT_EQ(describe(out.format()), "640x640 rgb f32");
        constexpr std::array mean{0.485, 0.456, 0.406};
        constexpr std::array deviation{0.229, 0.224, 0.225};
        for (int c = 0; c < 3; ++c) {
            EXPECT_NEAR(out.at(320, 320, c), (0.4 - mean.at(c)) / deviation.at(c), 1e-6);
            EXPECT_NEAR(out.at(0, 0, c), (114 / 255.0 - mean.at(c)) / deviation.at(c), 1e-6);
        }
    }
}

TEST_F(Presets, TensorOfAFrameIsOneKernel) {
    Engine engine = library::make_engine();
    for (const Format& format : {Format{1920, 1080, 3}, Format{1080, 1920, 3}, Format{1920, 1080, 4},
                                 Format{4000, 3000, 3, PixelType::u16}, Format{320, 200, 3}}) {
        const Plan plan = make_plan(engine, library::load_preset("tensor"), {{"in", format}}, {"opencl"});
        ASSERT_EQ(plan.steps.size(), 1U) << describe(format);
        EXPECT_EQ(plan.steps.front().tasks.size(), 1U) << describe(format);
    }
}

TEST_F(Presets, WebOnlyShrinks) {
    output_of("run -p web in -o out --recursive --format jpg --device cpu");
    for (const auto& [name, format] : formats) {
        const Image out = library::load_source(scratch / ("out/" + name + ".jpg")).image;
        EXPECT_EQ(out.format().width, std::min(format.width, 2048)) << name;
        EXPECT_EQ(out.format().height, name == "wide" ? 256 : format.height) << name;
        EXPECT_NEAR(out.at(5, 5, 0), 102, 1) << name;
    }
}

TEST_F(Presets, OneWatermarkSuitsEveryFile) {
    library::save_image(scratch / "logo.png", flat({64, 64, 4}, 1));
    output_of(
        R"(run -e "overlay scale=0.2 margin=2% opacity=0.5" --in in2=logo.png in -o out --recursive --device cpu)");
    for (const auto& [name, format] : formats) {
        const Image out = library::load_source(scratch / ("out/" + name + ".png")).image;
        const int inset = std::min(format.width, format.height) / 10;
        const double white = full_scale(format.type);
        EXPECT_EQ(out.format(), format.with_channels(format.has_alpha() ? 4 : 3)) << name;
        EXPECT_NEAR(out.at(format.width - inset, format.height - inset, 2), 0.7 * white, 1) << name;
        EXPECT_EQ(out.at(format.width - 3 * inset, format.height - inset, 2), 0.4 * white) << name;
    }
}

}  // namespace
}  // namespace pixelbench::app
