#include <fmt/core.h>

#include "core/names.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/fft/fft.cl.hpp"
#include "kernels/transform/fourier.hpp"
#include "kernels/transform/matrices.hpp"

namespace pixelbench::kernels {

namespace scalar {
#include "kernels/transform/fft/fft.cl"
}  // namespace scalar

namespace {

constexpr std::array<std::string_view, 4> forms{"complex", "magnitude", "log_magnitude", "phase"};

std::vector<Stage> lower_fft(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const int form = parse_name<int>(arguments.text("output"), forms, "output");
    const ImagePlanes layout = input.color_channels() == 2 ? ImagePlanes::of_complex(input)
                                                           : ImagePlanes::of_real(input, input.color_channels());
    const int count = layout.planes.count;
    if (form == FORM_COMPLEX && count > 1) {
        throw UsageError(fmt::format(
            "a complex spectrum is of one channel, and this image is {}; put rgb2gray or channel first, or choose "
            "another output",
            layout_of(input)));
    }
    const Format output = Format{input.width, input.height, form == FORM_COMPLEX ? 2 : count, PixelType::f32}.as_data();
    const int centered = form != FORM_COMPLEX || arguments.boolean("centered") ? 1 : 0;
    const auto record = [=](Recorder& recorder) {
        const Buffer* spectra = recorder.scratch(layout.planes.bytes());
        layout.record_from(recorder, recorder.inputs[0], spectra);
        record_cells(recorder, {transform_complex_source, transform_fft_source}, CELL_KERNEL(show_spectrum),
                     {output.width, output.height, count}, spectra, layout.turns(recorder), layout.paired ? 1 : 0,
                     centered, form, static_cast<float>(1 / std::log1p(output.pixels())), recorder.output.buffer,
                     float_pitch(recorder.output), output.channels);
    };
    // The usual count for a real FFT.
    return on_floats(inputs, {.shape = Shape::whole,
                              .output = output,
                              .arithmetic = 2.5 * std::log2(input.pixels()) * input.color_channels(),
                              .record = record});
}

}  // namespace

Operation fft_operation() {
    return {
        .name = "fft",
        .family = "Fourier",
        .help =
            "The discrete Fourier transform of each colour channel in f32, not scaled, as NumPy's fft2; alpha is "
            "left out, and gray+data is taken as real and imaginary parts.",
        .parameters = {choice_parameter("output",
                                        "complex is gray+data with the real and imaginary parts, for ifft. The "
                                        "others are centred: log_magnitude is log(1 + magnitude) / log(1 + pixels), "
                                        "and phase is in radians.",
                                        {forms.begin(), forms.end()}),
                       {.name = "centered",
                        .kind = Kind::boolean,
                        .help = "Whether a complex spectrum too has frequency 0 in the middle, as by fftshift.",
                        .default_value = false}},
        .exact = false,
        .lower = lower_fft};
}

}  // namespace pixelbench::kernels
