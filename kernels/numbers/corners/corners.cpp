#include <cmath>

#include "core/graph/stages.hpp"
#include "kernels/color/normalize/range.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/numbers/corners/strength.cl.hpp"
#include "kernels/numbers/corners/tensor.cl.hpp"
#include "kernels/numbers/peak_list.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_corners(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& image = inputs[0];
    const Format tensor{image.width, image.height, 3, PixelType::f32};
    const int size = arguments.integer("size");
    const std::vector<double> ones(size, 1);
    Stages stages(inputs);
    const Stages::Handle products = stages.add({.shape = Shape::window,
                                                .output = tensor,
                                                .radius_x = 1,
                                                .radius_y = 1,
                                                .arithmetic = 14.0 * image.color_channels(),
                                                .body = numbers_corners_tensor_body},
                                               {Stages::port()});
    const Stages::Handle strengths =
        stages.add({.output = tensor.with_channels(1),
                    .arithmetic = 11,
                    .values = {static_cast<float>(std::pow(4.0 * size * full_scale(image.type), -2)),
                               static_cast<float>(arguments.number("k"))},
                    .body = numbers_corners_strength_body,
                    .variant = arguments.text("method") == "harris" ? 1 : 0},
                   {stages.add_chain(separable_stages(tensor, ones, ones, {}), products)});
    const PeakRule rule{.level = static_cast<float>(arguments.number("quality")),
                        .margin = 1,
                        .most = arguments.integer("count"),
                        .distance = static_cast<float>(arguments.number("distance"))};
    add_peaks(stages, {strengths, stages.add(range_stage(), {strengths})}, image, rule,
              [](const Image& records) { return read_peaks(records, "strength"); });
    return stages.finish();
}

}  // namespace

Operation corners_operation() {
    Parameter size = size_parameter(3, 31);
    size.help = "The width and height of the window in which the gradients' products are summed.";
    size.minimum = 3;
    size.slider = {{3, 31}};
    return {.name = "corners",
            .family = "Numbers",
            .help =
                "A row with x, y and strength for each corner, the strongest first, as OpenCV's goodFeaturesToTrack; "
                "the gradients of all colour channels count.",
            .result = {"table", ValueKind::table},
            .parameters = {choice_parameter("method",
                                            "The strength as cornerMinEigenVal or as cornerHarris, with white at 1.",
                                            {"shi_tomasi", "harris"}),
                           {.name = "quality",
                            .help = "A corner must be stronger than this share of the greatest strength.",
                            .default_value = 0.01,
                            .minimum = 0,
                            .maximum = 1},
                           count_parameter(),
                           distance_parameter(10),
                           size,
                           {.name = "k",
                            .help = "Harris's strength is the determinant less k times the square of the trace.",
                            .default_value = 0.04,
                            .minimum = 0,
                            .maximum = 0.25}},
            .float_tolerance = 1e-6,
            .lower = lower_corners};
}

}  // namespace pixelbench::kernels
