#include "kernels/combine/combination.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/segment/extremes.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower(const Arguments& arguments, const std::vector<Format>& inputs) {
    std::vector<Stage> stages;
    // Each takes and gives numbers as in Stage::inputs.
    constexpr int image = 0;
    const auto apply = [&](Extreme extreme, int from) {
        for (Stage& stage : extreme_stages(inputs[0], extreme, arguments)) {
            stages.emplace_back(std::move(stage)).inputs = {from};
            from = static_cast<int>(stages.size());
        }
        return from;
    };
    const auto subtract = [&](int from, int what) {
        stages.emplace_back(combination_stage(inputs[0], Combination::subtract)).inputs = {from, what};
    };

    const std::string& mode = arguments.text("mode");
    if (mode == "gradient") {
        const int eroded = apply(Extreme::least, image);
        subtract(apply(Extreme::greatest, image), eroded);
    } else if (mode == "open" || mode == "tophat") {
        const int opened = apply(Extreme::greatest, apply(Extreme::least, image));
        if (mode == "tophat") subtract(image, opened);
    } else {
        const int closed = apply(Extreme::least, apply(Extreme::greatest, image));
        if (mode == "blackhat") subtract(closed, image);
    }
    return stages;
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
            .lower = lower};
}

}  // namespace pixelbench::kernels
