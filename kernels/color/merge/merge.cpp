#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/graph/operation.hpp"
#include "core/graph/stages.hpp"
#include "kernels/color/pick.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_merge(const Arguments&, const std::vector<Format>& inputs) {
    std::vector<Pick> picks;
    for (int port = 0; port < std::ssize(inputs); ++port) {
        if (inputs[port].with_channels(1) != inputs[0].with_channels(1)) {
            throw UsageError(fmt::format("its inputs must have the same size and type, but are {} and {}",
                                         describe(inputs[0]), describe(inputs[port])));
        }
        for (int channel = 0; channel < inputs[port].channels; ++channel) picks.push_back({port, channel});
    }
    if (picks.size() > 4) {
        throw UsageError(fmt::format("its inputs have {} channels together, and an image has at most 4", picks.size()));
    }
    if (inputs.size() < 4) {
        Stage stage = pick_stage(inputs, picks);
        stage.output = stage.output.as_data(std::ranges::any_of(inputs, &Format::last_is_data));
        return {stage};
    }

    // A point stage has three inputs at most.
    Stages stages(inputs);
    const Stages::Handle colors = stages.add(pick_stage({inputs[0], inputs[1], inputs[2]}, {{0, 0}, {1, 0}, {2, 0}}),
                                             {Stages::port(0), Stages::port(1), Stages::port(2)});
    stages.add(pick_stage({inputs[0].with_channels(3), inputs[3]}, {{0, 0}, {0, 1}, {0, 2}, {1, 0}}),
               {colors, Stages::port(3)});
    return stages.finish();
}

}  // namespace

Operation merge_operation() {
    return {.name = "merge",
            .family = "Colour",
            .help = "The channels of its inputs in one image: three grey images give RGB, and RGB and grey give RGBA.",
            .ports = {"first", "second", "third", "fourth"},
            .optional_ports = 2,
            .level_tolerance = 0,
            .lower = lower_merge};
}

}  // namespace pixelbench::kernels
