#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/pick.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation channel_operation() {
    return {.name = "channel",
            .family = "Colour",
            .help = "One channel, as a grey image.",
            .parameters = {{.name = "index",
                            .kind = Kind::integer,
                            .help = "From 0: red, green, blue and alpha, or grey and alpha.",
                            .default_value = 0.0,
                            .minimum = 0,
                            .maximum = 3}},
            .level_tolerance = 0,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const int index = arguments.integer("index");
                if (index >= inputs[0].channels) {
                    throw UsageError(fmt::format("there is no channel {} in {}; the last is {}", index,
                                                 describe(inputs[0]), inputs[0].channels - 1));
                }
                return {pick_stage(inputs, {{0, index}})};
            }};
}

}  // namespace pixelbench::kernels
