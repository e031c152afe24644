#include "core/graph/stages.hpp"
#include "kernels/combine/combination.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/segment/extremes.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_morphology(const Arguments& arguments, const std::vector<Format>& inputs) {
    Stages stages(inputs);
    const Stages::Handle image = Stages::port();
    const auto apply = [&](Extreme extreme, Stages::Handle from) {
        return stages.add_chain(extreme_stages(inputs[0], extreme, arguments), from);
    };
    const auto subtract = [&](Stages::Handle from, Stages::Handle what) {
        stages.add(combination_stage(inputs[0], Combination::subtract), {from, what});
    };
    const std::string& mode = arguments.text("mode");
    if (mode == "gradient") {
        const Stages::Handle eroded = apply(Extreme::least, image);
        subtract(apply(Extreme::greatest, image), eroded);
    } else if (mode == "open" || mode == "tophat") {
        const Stages::Handle opened = apply(Extreme::greatest, apply(Extreme::least, image));
        if (mode == "tophat") subtract(image, opened);
    } else {
        const Stages::Handle closed = apply(Extreme::least, apply(Extreme::greatest, image));
        if (mode == "blackhat") subtract(closed, image);
    }
    return stages.finish();
}

}  // namespace

Operation morphology_operation() {
    return {.name = "morphology",
            .family = "Segmentation",
            .help = "Erosion and dilation combined, as OpenCV's morphologyEx.",
            .parameters =
                element_parameters({choice_parameter("mode",
                                                     "open removes light specks and tophat keeps only those; close and "
                                                     "blackhat likewise for dark ones; gradient outlines.",
                                                     {"open", "close", "gradient", "tophat", "blackhat"})}),
            .level_tolerance = 0,
            .lower = lower_morphology};
}

}  // namespace pixelbench::kernels
