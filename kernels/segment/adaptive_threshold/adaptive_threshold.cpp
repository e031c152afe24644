#include "kernels/filter/box/box.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/segment/adaptive_threshold/adaptive_threshold.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/segment/adaptive_threshold/adaptive_threshold.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void above_mean_row(const RowCall& call) {
    const Floats margin = splat(call.stage->values[0]);
    const Floats white = splat(full_scale(call.input.type));
    map_colors(call, [=](Floats sample, Floats mean) { return hn::IfThenElseZero(sample - mean > margin, white); });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(above_mean_row);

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
            std::vector<Stage> stages = arguments.text("method") == "mean"
                                            ? box_stages(inputs[0], size, blur.border)
                                            : separable_stages(inputs[0], weights, weights, blur);
            stages.push_back({.output = inputs[0],
                              .inputs = {0, static_cast<int>(stages.size())},
                              .finish = Finish::nothing,
                              .arithmetic = 3.0 * inputs[0].color_channels(),
                              .values = {static_cast<float>(-arguments.level("offset", inputs[0].type))},
                              .source = segment_adaptive_threshold_source,
                              .row = ROW_FUNCTION(above_mean_row),
                              .layout = RowLayout::packed});
            return stages;
        }};
}

}  // namespace pixelbench::kernels
#endif
