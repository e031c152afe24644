#include <array>

#include "kernels/color/noise/noise.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// In the order in which the body numbers them.
constexpr std::array<std::string_view, 3> kinds{"gaussian", "uniform", "salt_pepper"};

std::vector<Stage> lower_noise(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const auto kind = static_cast<int>(std::ranges::find(kinds, arguments.text("kind")) - kinds.begin());
    const bool adds = kinds.at(kind) != "salt_pepper";
    const bool monochrome = arguments.boolean("monochrome");
    const double each_draw = kind == 0 ? 42 : 11;
    return {{.output = input,
             .finish = adds ? Finish::round_and_saturate : Finish::nothing,
             .arithmetic = each_draw * (monochrome ? 1 : input.color_channels()) + 2 * input.color_channels(),
             .values = {static_cast<float>(adds ? arguments.level("amount", input.type) : arguments.number("density")),
                        static_cast<float>(arguments.number("seed"))},
             .body = color_noise_body,
             .knows_position = true,
             .variant = 2 * kind + (monochrome ? 1 : 0)}};
}

}  // namespace

Operation noise_operation() {
    return {
        .name = "noise",
        .family = "Colour",
        .help = "Adds noise to the colour channels. It depends only on the seed and the position, not on the device.",
        .parameters = {choice_parameter("kind", "salt_pepper makes some samples white, and as many black.",
                                        {kinds.begin(), kinds.end()}),
                       {.name = "amount",
                        .kind = Kind::level,
                        .help = "The standard deviation of gaussian noise, which ends at 5.3 times that; uniform "
                                "noise goes this far either way.",
                        .default_value = std::string("5%"),
                        .minimum = 0},
                       {.name = "density",
                        .help = "The share of the samples that salt_pepper replaces.",
                        .default_value = 0.05,
                        .minimum = 0,
                        .maximum = 1},
                       {.name = "monochrome",
                        .kind = Kind::boolean,
                        .help = "All channels of a pixel get the same.",
                        .default_value = false},
                       {.name = "seed",
                        .kind = Kind::integer,
                        .help = "Another seed gives other noise; all files of a batch get the same.",
                        .default_value = 1.0,
                        .minimum = 0,
                        .maximum = 1 << 24,
                        .slider = {{0, 100}}}},
        .lower = lower_noise};
}

}  // namespace pixelbench::kernels
