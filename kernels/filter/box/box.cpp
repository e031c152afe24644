#include "kernels/shared/linear.hpp"
#include "kernels/shared/parameters.hpp"

namespace pixelbench {

Operation box_operation() {
    return {.name = "box",
            .family = "Filter",
            .help = "The mean of a square neighbourhood, as OpenCV's blur.",
            .parameters = {size_parameter(3, 255), border_parameter()},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                const std::vector weights(arguments.integer("size"), 1.0 / arguments.integer("size"));
                return separable_stages(inputs[0], weights, weights,
                                        {.border = border_of(arguments), .alpha = Alpha::weighted, .averages = true});
            }};
}

}  // namespace pixelbench
