#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sweep.hpp"
#include "kernels/transform/block_transform.hpp"
#include "kernels/transform/dft_filter/dft_filter.cl.hpp"
#include "kernels/transform/dft_filter/hartley.cl.hpp"
#include "kernels/transform/dft_filter/passband.cl.hpp"
#include "kernels/transform/fourier.hpp"

namespace pixelbench::kernels {

namespace scalar {
#include "kernels/transform/dft_filter/passband.cl"
// After the gain, which it calls.
#include "kernels/transform/dft_filter/dft_filter.cl"
}  // namespace scalar

namespace {

/// As passband.cl takes it.
struct Passband {
    float lower = 0;
    float upper = 0;
    int order = 1;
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

void record_by_fft(Recorder& recorder, const Passband& passband, const ImagePlanes& layout) {
    const auto [width, height, count] = layout.planes;
    const Buffer* spectra = layout.place_for(recorder, recorder.output);
    layout.record_from(recorder, recorder.inputs[0], spectra);
    record_cells(recorder,
                 {transform_complex_source, transform_dft_filter_passband_source, transform_dft_filter_source},
                 CELL_KERNEL(weigh_spectra), {width, height / 2 + 1, count}, spectra, height, layout.turns(recorder),
                 layout.paired ? 1 : 0, passband.lower, passband.upper, passband.order,
                 static_cast<float>(1.0 / width / height));
    layout.record_to(recorder, spectra, recorder.output);
}

void record_by_products(Recorder& recorder, const Passband& passband, GemmVariant variant) {
    const Format& format = recorder.output.format;
    const BlockTransform hartley{.matrix = hartley_matrix, .variant = variant};
    const View weighted = recorder.scratch(format);
    QuadSweep sweep(recorder, transform_dft_filter_passband_source);
    sweep.kernel.sources.push_back(transform_dft_filter_hartley_source);
    record_block_transform(recorder, hartley, recorder.inputs[0], recorder.output);
    sweep.launch(recorder, "weigh", sweep.patches, recorder.output,
                 {weighted.buffer, static_cast<int>(weighted.pitch), passband.lower, passband.upper, passband.order});
    record_block_transform(recorder, hartley, weighted, recorder.output);
}

std::vector<Stage> lower_dft_filter(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const bool fits_matrices = std::max(input.width, input.height) <= largest_block;
    const std::optional<GemmVariant> products =
        arguments.text("variant") == "fft" ? std::nullopt : std::optional(variant_of(arguments));
    if (products && !fits_matrices) {
        throw UsageError(fmt::format("matrix products take at most {} pixels a side, and this is {}; use variant=fft",
                                     largest_block, describe(input)));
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
    const auto record = [=, layout = ImagePlanes::of_real(input, input.channels)](Recorder& recorder) {
        if (products && recorder.on_gpu()) {
            record_by_products(recorder, passband, *products);
        } else if (const auto obstacle = fourier_obstacle(recorder.device); obstacle && fits_matrices) {
            recorder.warn("it ran as variant=tiled, because " + *obstacle);
            record_by_products(recorder, passband, GemmVariant::tiled);
        } else {
            record_by_fft(recorder, passband, layout);
        }
    };
    // The usual count for a real FFT, there and back.
    const double by_fft = 5 * std::log2(input.pixels()) * input.channels;
    return on_floats(inputs, {.shape = Shape::whole,
                              .output = input.with(PixelType::f32),
                              .arithmetic = products ? 4.0 * (input.width + input.height) * input.channels : by_fft,
                              .cpu_arithmetic = by_fft,
                              .record = record});
}

}  // namespace

Operation dft_filter_operation() {
    Parameter variant = variant_parameter();
    variant.help =
        "fft is cuFFT or VkFFT. The others are a GPU's matrix products: by cuBLAS or CLBlast, or our own. The CPU "
        "always takes OpenCV's FFT.";
    variant.choices.insert(variant.choices.begin(), "fft");
    variant.default_value = variant.choices.front();
    return {.name = "dft_filter",
            .family = "Fourier",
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
            .lower = lower_dft_filter};
}

}  // namespace pixelbench::kernels
