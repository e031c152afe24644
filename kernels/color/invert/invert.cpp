#include "core/graph/operation.hpp"
#include "kernels/color/tone.hpp"

namespace pixelbench::kernels {

Operation invert_operation() {
    return {.name = "invert",
            .family = "Colour",
            .help = "The negative: white less each colour sample.",
            .level_tolerance = 0,
            .lower = [](const Arguments&, const std::vector<Format>& inputs) -> std::vector<Stage> {
                Stage stage = affine_stage(inputs[0], -1, full_scale(inputs[0].type));
                stage.finish = Finish::nothing;
                return {stage};
            }};
}

}  // namespace pixelbench::kernels
