#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/device/cpu/parallel.hpp"
#include "core/error.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sweep.hpp"
#include "kernels/transform/quantize/quantize.cl.hpp"

namespace pixelbench::kernels {
namespace {

// The example tables of the JPEG standard (ITU-T T.81, annex K). Beyond the fourth row and column, chroma's are 99.
// clang-format off
constexpr std::array luma_steps{16, 11, 10, 16,  24,  40,  51,  61,
                                12, 12, 14, 19,  26,  58,  60,  55,
                                14, 13, 16, 24,  40,  57,  69,  56,
                                14, 17, 22, 29,  51,  87,  80,  62,
                                18, 22, 37, 56,  68, 109, 103,  77,
                                24, 35, 55, 64,  81, 104, 113,  92,
                                49, 64, 78, 87, 103, 121, 120, 101,
                                72, 92, 95, 98, 112, 100, 103,  99};
constexpr std::array chroma_steps{17, 18, 24, 47,
                                  18, 21, 26, 66,
                                  24, 26, 56, 99,
                                  47, 66, 99, 99};
// clang-format on

/// Scaled as libjpeg does.
std::vector<float> steps_for(int quality, bool has_chroma) {
    const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    std::vector<float> steps;
    for (int i = 0; i < 4 * 64; ++i) {
        const int x = i % 8;
        const int y = i / 8 % 8;
        const int chroma = x < 4 && y < 4 ? chroma_steps.at(4 * y + x) : 99;
        const int step =
            ((has_chroma && (i / 64 == 1 || i / 64 == 2) ? chroma : luma_steps.at(i % 64)) * percent + 50) / 100;
        steps.push_back(static_cast<float>(std::clamp(step, 1, 255)));
    }
    return steps;
}

void quantize_row(const float* in, float* out, const Format format, const float* steps) {
    for (int x = 0; x < format.width; ++x) {
        for (int channel = 0; channel < format.color_channels(); ++channel) {
            const float step = steps[channel * 64 + x % 8];
            *out++ = std::floor(*in++ * 255 / step + 0.5F) * step * (1.0F / 255);
        }
        if (format.has_alpha()) *out++ = *in++;
    }
}

void record_quantize(Recorder& recorder, const std::vector<float>& steps) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    const Format format = input.format;
    if (recorder.on_gpu()) {
        const QuadSweep sweep(recorder, transform_quantize_source);
        sweep.launch(recorder, "quantize", sweep.patches, input,
                     {output.buffer, static_cast<int>(output.pitch), recorder.constant(steps)});
        return;
    }
    recorder.call([=] {
        parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
            for (int y = begin; y < end; ++y)
                quantize_row(input.row<float>(y), output.row<float>(y), format, &steps[y % 8 * 8]);
        });
    });
}

}  // namespace

Operation quantize_operation() {
    return {.name = "quantize",
            .family = "Matrix",
            .help = "Rounds the coefficients of dct block=8 to JPEG's steps; alpha's are left as they are.",
            .parameters = {{.name = "quality",
                            .kind = Kind::integer,
                            .help = "As JPEG's.",
                            .default_value = 50.0,
                            .minimum = 1,
                            .maximum = 100},
                           choice_parameter("tables", "ycbcr takes the chroma table for the second and third colour.",
                                            {"luma", "ycbcr"})},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                if (inputs[0].type != PixelType::f32) {
                    throw UsageError(fmt::format("it takes f32 coefficients, as dct block=8 gives them, and this is {}",
                                                 describe(inputs[0])));
                }
                const std::vector<float> steps = steps_for(
                    arguments.integer("quality"), arguments.text("tables") == "ycbcr" && inputs[0].channels >= 3);
                return {{.shape = Shape::whole,
                         .output = inputs[0],
                         .arithmetic = 6.0 * inputs[0].color_channels(),
                         .record = [steps](Recorder& recorder) { record_quantize(recorder, steps); }}};
            }};
}

}  // namespace pixelbench::kernels
