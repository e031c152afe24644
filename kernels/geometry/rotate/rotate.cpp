#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "kernels/geometry/moves.hpp"
#include "kernels/geometry/warping.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_rotate(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const double angle = arguments.number("angle");
    const bool expands = arguments.boolean("expand");
    const bool right_angle = std::fmod(angle, 90) == 0;
    const int quarters = static_cast<int>(angle / 90) & 3;
    if (right_angle && (expands || quarters % 2 == 0 || input.width == input.height)) {
        return {orient_stage(input, {quarters % 2 == 1, quarters >= 2, quarters == 1 || quarters == 2})};
    }
    if (input.type == PixelType::u32)
        throw UsageError(
            "labels cannot be interpolated; turn them by a right angle with expand=true, or turn the mask before "
            "label");
    const double cosine = right_angle ? 0 : std::cos(angle * std::numbers::pi / 180);
    const double sine = std::sin(angle * std::numbers::pi / 180);
    const auto extent = [&](int along, int across) {
        return static_cast<int>(std::ceil(along * std::abs(cosine) + across * std::abs(sine) - 1e-6));
    };
    const Format output =
        expands ? input.with_size(extent(input.width, input.height), extent(input.height, input.width)) : input;
    const double x = (output.width - 1) / 2.0;
    const double y = (output.height - 1) / 2.0;
    return {warp_stage(input, output,
                       {cosine, -sine, (input.width - 1) / 2.0 - cosine * x + sine * y, sine, cosine,
                        (input.height - 1) / 2.0 - sine * x - cosine * y, 0, 0, 1},
                       arguments)};
}

PixelSteps rotate_steps(const Arguments& arguments, const Format& /*input*/, const Format& /*result*/) {
    const double angle = arguments.number("angle") * std::numbers::pi / 180;
    return {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
}

}  // namespace

Operation rotate_operation() {
    return {.name = "rotate",
            .family = "Geometry",
            .help = "Turns the image about its centre; by a right angle, without resampling.",
            .ports = {labels_port("image")},
            .parameters = warp_parameters({{.name = "angle",
                                            .help = "In degrees, counter-clockwise.",
                                            .initial = 90.0,
                                            .minimum = -360,
                                            .maximum = 360,
                                            .slider = {{-180, 180}}},
                                           {.name = "expand",
                                            .kind = Kind::boolean,
                                            .help = "Grows the image to hold its corners, rather than keep its size.",
                                            .default_value = true}}),
            .float_tolerance = warp_float_tolerance,
            .lower = lower_rotate,
            .steps = rotate_steps};
}

}  // namespace pixelbench::kernels
