#include <fmt/core.h>

#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "kernels/objects/basins.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/planes.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_watershed(const Arguments& arguments, const std::vector<Format>& inputs) {
    require_gray(inputs[0]);
    require_countable(inputs[0]);
    for (const Format& other : inputs) {
        if (mask_format(other) == mask_format(inputs[0])) continue;
        throw UsageError(
            fmt::format("its inputs must have the same size, but are {} and {}", describe(inputs[0]), describe(other)));
    }
    Stages stages(inputs);
    std::vector handles{Stages::port(), stages.add_chain(labels_stages(inputs[1]), Stages::port(1))};
    if (inputs.size() > 2) handles.push_back(stages.add_chain(mask_stages(inputs[2]), Stages::port(2)));
    stages.add(basins_stage(inputs[0], object_connectivity(arguments), arguments.text("basins") == "bright"), handles);
    return stages.finish();
}

}  // namespace

Operation watershed_operation() {
    return {
        .name = "watershed",
        .family = "Objects",
        .help =
            "Floods the image from labelled markers, and gives each pixel the label that reaches it first; a "
            "plateau goes to the nearest. Pixels outside the mask, NaN and what no marker reaches are 0.",
        .ports = {"image", labels_port("markers"), labels_port("mask")},
        .optional_ports = 1,
        .result = labels_port(),
        .parameters = {choice_parameter("basins", "What is flooded first: dark suits a gradient, bright a distance.",
                                        {"dark", "bright"}),
                       object_connectivity_parameter(4, "The neighbours that a label spreads to.")},
        .level_tolerance = 0,
        .lower = lower_watershed};
}

}  // namespace pixelbench::kernels
