#include "kernels/sdk/parameters.hpp"

#include <fmt/core.h>

#include "core/names.hpp"

namespace pixelbench::kernels {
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

Parameter size_parameter(int usual, int largest) {
    return {.name = "size",
            .kind = Kind::integer,
            .help = "The window's width and height.",
            .default_value = static_cast<double>(usual),
            .minimum = 1,
            .maximum = static_cast<double>(largest),
            .slider = {{1, std::min(largest, 63)}},
            .odd = true};
}

Parameter pixels_parameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .kind = Kind::integer,
            .help = std::move(help),
            .default_value = 0.0,
            .minimum = 0,
            .maximum = max_side,
            .slider = {{0, 4096}}};
}

Parameter level_parameter(std::string name, std::string help, std::string usual) {
    return {.name = std::move(name), .kind = Kind::level, .help = std::move(help), .default_value = std::move(usual)};
}

Parameter border_parameter(Border usual) {
    Parameter border = choice_parameter("border", "What lies beyond the image's edge; constant is 0.",
                                        {border_names.begin(), border_names.end()});
    border.default_value = border.choices[static_cast<int>(usual)];
    return border;
}

Border border_of(const Arguments& arguments) {
    return parse_name<Border>(arguments.text("border"), border_names, "border");
}

void require_same_format(const std::vector<Format>& inputs) {
    if (inputs[0] == inputs[1]) return;
    throw UsageError(fmt::format("its inputs must have the same size, channels and type, but are {} and {}",
                                 describe(inputs[0]), describe(inputs[1])));
}

}  // namespace pixelbench::kernels
