#include "kernels/color/flatten/flatten.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation flatten_operation() {
    return {.name = "flatten",
            .family = "Colour",
            .help = "Leaves grey or RGB: lays the image on a background by its alpha, or drops a channel of data.",
            .parameters = {level_parameter("background", "The grey that shows through.", "100%")},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const Format& input = inputs[0];
                if (input.channels % 2 == 1) return {};
                return {{.output = input.with_channels(input.channels - 1),
                         .arithmetic = input.has_alpha() ? 2.0 * input.channels + 1 : 0,
                         .values = {static_cast<float>(arguments.level("background", input.type)),
                                    1 / full_scale(input.type)},
                         .body = color_flatten_body}};
            }};
}

}  // namespace pixelbench::kernels
