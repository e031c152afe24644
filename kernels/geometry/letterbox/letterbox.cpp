#include <algorithm>

#include "kernels/geometry/moves.hpp"
#include "kernels/geometry/resize/resampling.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

Parameter side_parameter(std::string name, std::string help) {
    Parameter side = pixels_parameter(std::move(name), std::move(help));
    side.default_value.reset();
    side.initial = 640.0;
    side.minimum = 1;
    side.slider->first = 1;
    return side;
}

std::vector<Stage> lower_letterbox(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const int width = arguments.integer("width");
    const int height = arguments.integer("height");
    const Format fitted = fitted_within(input, width, height, arguments.boolean("enlarge"));
    std::vector<Stage> stages;
    if (fitted != input) stages.push_back(resize_stage(input, fitted, method_of(arguments)));
    stages.push_back(cut_stage(fitted, -((width - fitted.width) / 2), -((height - fitted.height) / 2), width, height,
                               Border::constant, arguments.level("fill", input.type)));
    return stages;
}

PixelSteps letterbox_steps(const Arguments& arguments, const Format& input, const Format& result) {
    const Format fitted = fitted_within(input, result.width, result.height, arguments.boolean("enlarge"));
    return {1.0 * input.width / fitted.width, 0, 0, 1.0 * input.height / fitted.height};
}

}  // namespace

Operation letterbox_operation() {
    std::vector parameters{side_parameter("width", "The new width."), side_parameter("height", "The new height."),
                           level_parameter("fill", "The bars' level in every channel, alpha included.", "0%")};
    std::ranges::move(resampling_parameters(), std::back_inserter(parameters));
    return {
        .name = "letterbox",
        .family = "Geometry",
        .help =
            "Fits the image within a size and centres it between bars; an odd pixel goes to the right or lower one.",
        .parameters = parameters,
        .lower = lower_letterbox,
        .steps = letterbox_steps};
}

}  // namespace pixelbench::kernels
