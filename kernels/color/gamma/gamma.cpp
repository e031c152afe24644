#include "core/graph/operation.hpp"
#include "kernels/color/tone.hpp"

namespace pixelbench::kernels {

Operation gamma_operation() {
    return {.name = "gamma",
            .family = "Colour",
            .help = "Raises each colour sample, as a share of white, to the power 1 / gamma.",
            .parameters = {{.name = "gamma",
                            .help = "Above 1 brightens, below 1 darkens.",
                            .default_value = 2.2,
                            .minimum = 0.05,
                            .maximum = 20,
                            .slider = {{0.2, 4}}}},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                return {curve_stage(inputs[0], {.power = 1 / arguments.number("gamma")}, inputs[0].type)};
            }};
}

}  // namespace pixelbench::kernels
