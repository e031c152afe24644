#include "kernels/segment/extremes.hpp"

namespace pixelbench::kernels {

Operation erode_operation() {
    return {.name = "erode",
            .family = "Segmentation",
            .help = "The least sample of the neighbourhood, for each colour channel: dark areas grow.",
            .parameters = element_parameters(),
            .level_tolerance = 0,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                return extreme_stages(inputs[0], Extreme::least, arguments);
            }};
}

}  // namespace pixelbench::kernels
