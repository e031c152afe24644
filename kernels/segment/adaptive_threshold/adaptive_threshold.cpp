#include "core/graph/stages.hpp"
#include "kernels/filter/box/box.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/segment/adaptive_threshold/adaptive_threshold.cl.hpp"

namespace pixelbench::kernels {

Operation adaptive_threshold_operation() {
    return {
        .name = "adaptive_threshold",
        .family = "Segmentation",
        .help = "White where a sample is above its neighbourhood's mean less an offset, as OpenCV's adaptiveThreshold.",
        .parameters = {size_parameter(15, 255), level_parameter("offset", "Is taken from the mean.", "4%"),
                       choice_parameter("method", "How the neighbourhood is weighted.", {"mean", "gaussian"}),
                       border_parameter()},
        .level_tolerance = 0,
        .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
            const int size = arguments.integer("size");
            const std::vector<double> weights = gaussian_weights(size, 0);
            const LinearFilter blur{.border = border_of(arguments), .alpha = Alpha::weighted, .averages = true};
            Stages stages(inputs);
            const Stages::Handle mean = stages.add_chain(arguments.text("method") == "mean"
                                                             ? box_stages(inputs[0], size, blur.border)
                                                             : separable_stages(inputs[0], weights, weights, blur),
                                                         Stages::port());
            stages.add({.output = inputs[0],
                        .finish = Finish::nothing,
                        .arithmetic = 3.0 * inputs[0].color_channels(),
                        .values = {static_cast<float>(-arguments.level("offset", inputs[0].type))},
                        .body = segment_adaptive_threshold_body},
                       {Stages::port(), mean});
            return stages.finish();
        }};
}

}  // namespace pixelbench::kernels
