#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "core/device/cpu/parallel.hpp"
#include "core/error.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sweep.hpp"
#include "kernels/transform/block_transform.hpp"
#include "kernels/transform/dft_filter/dft_filter.cl.hpp"

namespace pixelbench::kernels {
namespace {

/// Butterworth's. Frequencies are shares of the highest one along an axis.
struct Passband {
    /// One over the square of each cut-off, or 0 for none.
    float lower = 0;
    float upper = 0;
    int order = 1;

    [[nodiscard]] float gain(float squared_frequency) const {
        const auto low_pass = [this](float ratio) {
            float power = 1;
            for (int i = 0; i < order; ++i) power *= ratio;
            return 1 / (1 + power);
        };
        return low_pass(squared_frequency * upper) * (lower > 0 ? 1 - low_pass(squared_frequency * lower) : 1);
    }
};

/// A gain that is even along each axis acts on Hartley coefficients as it does on Fourier's, and those are real.
std::vector<float> hartley_matrix(int size) {
    const std::size_t side = size;
    std::vector<float> wave(side);
    for (int i = 0; i < size; ++i) {
        const double angle = 2 * std::numbers::pi * i / size;
        wave[i] = static_cast<float>((std::cos(angle) + std::sin(angle)) / std::sqrt(size));
    }
    std::vector<float> matrix(side * side);
    for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t x = 0; x < side; ++x) matrix[y * side + x] = wave[x * y % side];
    }
    return matrix;
}

/// OpenCV packs a real signal's spectrum as the mean, and then each frequency's two parts.
float packed_frequency_squared(int position, int size) {
    const float frequency = static_cast<float>((position + 1) & ~1) / static_cast<float>(size);
    return frequency * frequency;
}

/// Rows and columns apart, so that threads can share the work. `out` may be `in`.
void filter_plane(const cv::Mat& in, cv::Mat& out, const Passband& passband) {
    constexpr int inverse = cv::DFT_ROWS | cv::DFT_INVERSE | cv::DFT_SCALE;
    parallel_ranges(in.rows, 64, [&](int begin, int end) {
        cv::dft(in.rowRange(begin, end), out.rowRange(begin, end), cv::DFT_ROWS);
    });
    parallel_ranges(in.cols, 64, [&](int begin, int end) {
        cv::Mat1f columns;
        cv::transpose(out.colRange(begin, end), columns);
        cv::dft(columns, columns, cv::DFT_ROWS);
        for (int x = begin; x < end; ++x) {
            const float along = packed_frequency_squared(x, in.cols);
            for (int y = 0; y < in.rows; ++y)
                columns(x - begin, y) *= passband.gain(along + packed_frequency_squared(y, in.rows));
        }
        cv::dft(columns, columns, inverse);
        cv::transpose(columns, out.colRange(begin, end));
    });
    parallel_ranges(in.rows, 64,
                    [&](int begin, int end) { cv::dft(out.rowRange(begin, end), out.rowRange(begin, end), inverse); });
}

void record_on_cpu(Recorder& recorder, const Passband& passband) {
    const Format format = recorder.output.format;
    const MatrixBatch from = split_planes(recorder, recorder.inputs[0]);
    const MatrixBatch to = format.channels == 1 ? planes_for(recorder, recorder.output) : from;
    recorder.call([=] {
        for (int channel = 0; channel < format.channels; ++channel) {
            cv::Mat out(format.height, format.width, CV_32F, to.host(channel), to.row_stride * sizeof(float));
            filter_plane({out.size(), CV_32F, from.host(channel), out.step}, out, passband);
        }
    });
    merge_planes(recorder, to, recorder.output);
}

void record_on_gpu(Recorder& recorder, const Passband& passband, GemmVariant variant) {
    const Format& format = recorder.output.format;
    const BlockTransform hartley{.matrix = hartley_matrix, .variant = variant};
    const View weighted = recorder.scratch(format);
    const QuadSweep sweep(recorder, transform_dft_filter_source);
    record_block_transform(recorder, hartley, recorder.inputs[0], recorder.output);
    sweep.launch(recorder, "weigh", sweep.patches, recorder.output,
                 {weighted.buffer, static_cast<int>(weighted.pitch), passband.lower, passband.upper, passband.order});
    record_block_transform(recorder, hartley, weighted, recorder.output);
}

std::vector<Stage> lower(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    if (std::max(input.width, input.height) > largest_block) {
        throw UsageError(
            fmt::format("it takes at most {} pixels a side, and this is {}", largest_block, describe(input)));
    }
    const std::string& pass = arguments.text("pass");
    if (pass == "band" && arguments.number("upper") <= arguments.number("cutoff")) {
        throw UsageError(fmt::format("a band's upper must be above its cutoff, but they are {} and {}",
                                     arguments.number("upper"), arguments.number("cutoff")));
    }
    const auto inverse_square = [&](const char* name) {
        return static_cast<float>(std::pow(arguments.number(name), -2));
    };
    Passband passband{.order = arguments.integer("order")};
    (pass == "low" ? passband.upper : passband.lower) = inverse_square("cutoff");
    if (pass == "band") passband.upper = inverse_square("upper");
    return on_floats(inputs, {.shape = Shape::whole,
                              .output = input.with(PixelType::f32),
                              .arithmetic = 4.0 * (input.width + input.height) * input.channels,
                              // The usual count for a real FFT, there and back.
                              .cpu_arithmetic = 5 * std::log2(input.pixels()) * input.channels,
                              .record = [passband, variant = variant_of(arguments)](Recorder& recorder) {
                                  recorder.on_gpu() ? record_on_gpu(recorder, passband, variant)
                                                    : record_on_cpu(recorder, passband);
                              }});
}

}  // namespace

Operation dft_filter_operation() {
    Parameter variant = variant_parameter();
    variant.help = "A GPU's matrix products: by cuBLAS or CLBlast, or our own. The CPU takes OpenCV's FFT.";
    return {.name = "dft_filter",
            .family = "Matrix",
            .help = "A Butterworth filter on each channel's Fourier spectrum, in f32; the image is taken as periodic.",
            .parameters = {choice_parameter("pass", "Which frequencies are kept.", {"low", "high", "band"}),
                           {.name = "cutoff",
                            .help = "Where the gain is a half, or a band begins; 1 is a period of two pixels.",
                            .default_value = 0.1,
                            .minimum = 1e-4,
                            .maximum = 2,
                            .slider = {{0.005, 1}}},
                           {.name = "upper",
                            .help = "Where a band ends.",
                            .default_value = 0.4,
                            .minimum = 1e-4,
                            .maximum = 2,
                            .slider = {{0.005, 1}}},
                           {.name = "order",
                            .kind = Kind::integer,
                            .help = "Higher cuts more sharply, and rings more.",
                            .default_value = 2.0,
                            .minimum = 1,
                            .maximum = 32},
                           variant},
            .exact = false,
            .float_tolerance = 5e-5,
            .lower = lower};
}

}  // namespace pixelbench::kernels
