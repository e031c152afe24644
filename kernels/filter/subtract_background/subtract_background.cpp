#include "core/graph/stages.hpp"
#include "kernels/color/tone.hpp"
#include "kernels/combine/combination.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/segment/wide_extremes.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_subtract_background(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& format = inputs[0];
    const Border border = border_of(arguments);
    const bool light = arguments.text("background") == "light";
    Stages stages(inputs);
    Stages::Handle background = Stages::port();
    if (const double sigma = arguments.number("smoothing"); sigma > 0) {
        const std::vector<double> weights = gaussian_weights(0, sigma);
        background = stages.add_chain(separable_stages(format, weights, weights, {.border = border, .averages = true}),
                                      background);
    }
    const std::vector<int> disk = element_reaches("disk", arguments.integer("radius"));
    for (const bool greatest : {light, !light}) {
        background = stages.add(wide_extreme_stage(format, greatest ? Extreme::greatest : Extreme::least, disk, border),
                                {background});
    }
    if (arguments.text("output") == "background") return stages.finish();
    if (light) background = stages.add(affine_stage(format, -1, full_scale(format.type)), {background});
    stages.add(combination_stage(format, light ? Combination::add : Combination::subtract),
               {Stages::port(), background});
    return stages.finish();
}

}  // namespace

Operation subtract_background_operation() {
    return {.name = "subtract_background",
            .family = "Filter",
            .help = "Evens out the lighting. The background is an opening by a flat disk, or a closing if it is light.",
            .parameters = {{.name = "radius",
                            .kind = Kind::integer,
                            .help = "The disk's; make it larger than that of the largest object.",
                            .default_value = 50.0,
                            .minimum = 1,
                            .maximum = largest_element_radius,
                            .slider = {{1, 150}}},
                           choice_parameter("background", "A dark one becomes black, and a light one white.",
                                            {"dark", "light"}),
                           {.name = "smoothing",
                            .help = "The sigma of a blur before the background is sought, so that it does not follow "
                                    "the extremes of noise; 0 for none.",
                            .default_value = 0.0,
                            .minimum = 0,
                            .maximum = 42,
                            .slider = {{0, 5}}},
                           choice_parameter("output", "The image without its background, or the background itself.",
                                            {"corrected", "background"}),
                           border_parameter()},
            .lower = lower_subtract_background};
}

}  // namespace pixelbench::kernels
