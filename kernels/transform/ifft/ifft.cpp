#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/fourier.hpp"
#include "kernels/transform/ifft/ifft.cl.hpp"
#include "kernels/transform/matrices.hpp"

namespace pixelbench::kernels {

namespace scalar {
#include "kernels/transform/ifft/ifft.cl"
}  // namespace scalar

namespace {

std::vector<Stage> lower_ifft(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    if (input.channels != 2) {
        throw UsageError(
            fmt::format("a spectrum has two channels, its real and imaginary parts, and this is {}; put fft "
                        "output=complex first",
                        describe(input)));
    }
    const bool is_real = arguments.text("output") == "real";
    const Format output = Format{input.width, input.height, is_real ? 1 : 2, PixelType::f32}.as_data();
    const ImagePlanes layout = is_real ? ImagePlanes::of_real(output, 1) : ImagePlanes::of_complex(output);
    const auto record = [layout, centered = arguments.boolean("centered") ? 1 : 0](Recorder& recorder) {
        const View& spectrum = recorder.inputs[0];
        const Buffer* planes = layout.place_for(recorder, recorder.output);
        record_cells(recorder, {transform_complex_source, transform_ifft_source}, CELL_KERNEL(mirror_spectrum),
                     layout.cells(), spectrum.buffer, float_pitch(spectrum) / 2, layout.turns(recorder),
                     layout.paired ? 1 : 0, centered,
                     static_cast<float>(1.0 / layout.planes.width / layout.planes.height), planes);
        layout.record_to(recorder, planes, recorder.output);
    };
    // The usual count for a real FFT.
    return on_floats(inputs, {.shape = Shape::whole,
                              .output = output,
                              .arithmetic = 2.5 * std::log2(input.pixels()) * output.channels,
                              .record = record});
}

}  // namespace

Operation ifft_operation() {
    return {
        .name = "ifft",
        .family = "Fourier",
        .help =
            "The inverse of fft, divided by the count of pixels as NumPy's ifft2; the two channels are the real and "
            "imaginary parts.",
        .ports = {"spectrum"},
        .parameters = {choice_parameter("output", "The real part alone, or both as gray+data.", {"real", "complex"}),
                       {.name = "centered",
                        .kind = Kind::boolean,
                        .help = "Whether the spectrum has frequency 0 in the middle.",
                        .default_value = false}},
        .exact = false,
        .lower = lower_ifft};
}

}  // namespace pixelbench::kernels
