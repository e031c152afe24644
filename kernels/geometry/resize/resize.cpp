#include <algorithm>

#include "core/error.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/geometry/labels.hpp"
#include "kernels/geometry/resize/resampling.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_resize(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    double scale_x = static_cast<double>(arguments.integer("width")) / input.width;
    double scale_y = static_cast<double>(arguments.integer("height")) / input.height;
    const double scale = arguments.number("scale");
    if ((scale > 0) == (scale_x > 0 || scale_y > 0))
        throw UsageError("give either a scale, or a width, a height or both");
    if (scale > 0) {
        scale_x = scale_y = scale;
    } else if (scale_x == 0 || scale_y == 0) {
        scale_x = scale_y = std::max(scale_x, scale_y);
    } else if (arguments.boolean("fit")) {
        scale_x = scale_y = std::min(scale_x, scale_y);
    }
    const bool enlarges = arguments.boolean("enlarge");
    const Format output =
        enlarges ? scaled(input, scale_x, scale_y) : scaled(input, std::min(scale_x, 1.0), std::min(scale_y, 1.0));
    const ResizeMethod method = method_of(arguments);
    if (input.type == PixelType::u32 && !is_nearest(method))
        throw UsageError("labels cannot be interpolated; use method=nearest or method=nearest_exact");
    if (!enlarges && output == input && input.type != PixelType::u32) return {convert_stage(input, input.type)};
    return {carrying_labels(input, [&](const Format& from) {
        return resize_stage(from, from.with_size(output.width, output.height), method);
    })};
}

}  // namespace

Operation resize_operation() {
    std::vector<Parameter> parameters{pixels_parameter("width", "The new width; 0 keeps the proportions."),
                                      pixels_parameter("height", "The new height; 0 keeps the proportions."),
                                      {.name = "scale",
                                       .help = "A factor in place of width and height, or 0.",
                                       .default_value = 0.0,
                                       .initial = 0.5,
                                       .minimum = 0,
                                       .maximum = 1000,
                                       .slider = {{0, 4}}},
                                      {.name = "fit",
                                       .kind = Kind::boolean,
                                       .help = "Keeps the proportions, within both width and height.",
                                       .default_value = false}};
    std::ranges::move(resampling_parameters(), std::back_inserter(parameters));
    return {.name = "resize",
            .family = "Geometry",
            .help = "Resamples to a new size, as OpenCV's resize, or with antialias as Pillow's.",
            .ports = {labels_port("image")},
            .parameters = parameters,
            .lower = lower_resize,
            .steps = [](const Arguments&, const Format& input, const Format& result) -> PixelSteps {
                return {1.0 * input.width / result.width, 0, 0, 1.0 * input.height / result.height};
            }};
}

}  // namespace pixelbench::kernels
