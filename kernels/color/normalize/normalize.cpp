#include "core/graph/stages.hpp"
#include "kernels/color/normalize/normalize.cl.hpp"
#include "kernels/color/normalize/range.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation normalize_operation() {
    return {.name = "normalize",
            .family = "Colour",
            .help =
                "Stretches the colour channels together, so that their finite, visible samples span the range from low "
                "to high.",
            .parameters = {level_parameter("low", "What the least sample becomes, and all of a flat image.", "0%"),
                           level_parameter("high", "What the greatest sample becomes.", "100%")},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                Stages stages(inputs);
                const Stages::Handle range = stages.add(range_stage(), {Stages::port()});
                stages.add({.output = inputs[0],
                            .arithmetic = 6.0 * inputs[0].color_channels(),
                            .values = {static_cast<float>(arguments.level("low", inputs[0].type)),
                                       static_cast<float>(arguments.level("high", inputs[0].type))},
                            .body = color_normalize_body},
                           {Stages::port(), range});
                return stages.finish();
            }};
}

}  // namespace pixelbench::kernels
