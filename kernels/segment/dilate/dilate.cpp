#include "kernels/segment/extremes.hpp"

namespace pixelbench::kernels {

Operation dilate_operation() {
    return {.name = "dilate",
            .family = "Segmentation",
            .help = "The greatest sample of the neighbourhood, for each colour channel: light areas grow.",
            .parameters = element_parameters(),
            .level_tolerance = 0,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                return extreme_stages(inputs[0], Extreme::greatest, arguments);
            }};
}

}  // namespace pixelbench::kernels
