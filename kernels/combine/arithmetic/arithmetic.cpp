#include "core/names.hpp"
#include "kernels/combine/combination.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation arithmetic_operation() {
    static constexpr std::array<std::string_view, 6> modes{"add", "subtract", "multiply", "difference", "min", "max"};
    return {.name = "arithmetic",
            .family = "Two images",
            .help = "Combines the colour samples of A and B; alpha is A's.",
            .ports = {"A", "B"},
            .parameters = {choice_parameter("mode", "multiply takes B as a share of white; difference is absolute.",
                                            {modes.begin(), modes.end()})},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                require_same_format(inputs);
                return {combination_stage(inputs[0], parse_name<Combination>(arguments.text("mode"), modes, "mode"))};
            }};
}

}  // namespace pixelbench::kernels
