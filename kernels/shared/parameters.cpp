#include "kernels/shared/parameters.hpp"

#include <fmt/core.h>

#include "core/names.hpp"

namespace pixelbench {
namespace {

constexpr std::array<std::string_view, 5> border_names{"reflect101", "reflect", "replicate", "wrap", "constant"};

}  // namespace

Parameter choice_parameter(std::string name, std::string help, std::vector<std::string> choices) {
    return {.name = std::move(name),
            .kind = Kind::choice,
            .help = std::move(help),
            .default_value = choices.front(),
            .choices = std::move(choices)};
}

Parameter border_parameter() {
    return choice_parameter("border", "What lies beyond the image's edge; constant is 0.",
                            {border_names.begin(), border_names.end()});
}

Border border_of(const Arguments& arguments) {
    return parse_name<Border>(arguments.text("border"), border_names, "border");
}

void require_same_format(const std::vector<Format>& inputs) {
    if (inputs[0] == inputs[1]) return;
    throw UsageError(fmt::format("its inputs must have the same size, channels and type, but are {} and {}",
                                 describe(inputs[0]), describe(inputs[1])));
}

}  // namespace pixelbench
