#include <array>

#include "core/graph/stages.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/pick.hpp"
#include "kernels/combine/composite/composite.cl.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sizes.hpp"
#include "kernels/sdk/wired.hpp"

namespace pixelbench::kernels {
namespace {

/// In the order in which the body numbers them.
constexpr std::array<std::string_view, 16> modes{
    "normal",     "multiply",   "screen",     "overlay",   "darken", "lighten",    "color_dodge", "color_burn",
    "hard_light", "soft_light", "difference", "exclusion", "hue",    "saturation", "color",       "luminosity"};

/// From an image to one of that type and, where it is grey, as many colours.
Stages::Handle matched(Stages& stages, int port, Format& format, PixelType type, int colors) {
    Stages::Handle image = Stages::port(port);
    const auto add = [&](Stage stage) {
        format = stage.output;
        image = stages.add(std::move(stage), {image});
    };
    if (format.type != type) add(convert_stage(format, type));
    if (format.color_channels() < colors) {
        std::vector<Pick> picks(colors);
        if (format.has_alpha()) picks.push_back({0, 1});
        add(pick_stage({format}, picks));
    }
    return image;
}

std::vector<Stage> lower_composite(const Arguments& arguments, const std::vector<Format>& inputs) {
    Format a = inputs[0];
    Format b = inputs[1];
    require_one_size({a, b});
    if (a.last_is_data || b.last_is_data) require_same_format({a, b.with(a.type)});
    const int colors = std::max(a.color_channels(), b.color_channels());
    const auto mode = static_cast<int>(std::ranges::find(modes, arguments.text("mode")) - modes.begin());
    // Grey has no hue or saturation to take.
    if (mode >= 12 && mode < 15 && colors < 3 && !a.has_alpha()) return {};
    Stages stages(inputs);
    std::vector read{matched(stages, 0, a, a.type, colors), matched(stages, 1, b, a.type, colors)};
    if (!arguments.wired.empty()) read.push_back(Stages::port(2));
    constexpr std::array each_color{0, 2, 4, 8, 1, 1, 5, 7, 8, 18, 2, 5, 14, 14, 12, 12};
    const int of_mode = mode < 12 || colors >= 3 ? each_color.at(mode) : 0;
    stages.add({.output = a,
                .finish = Finish::round,
                .arithmetic = (of_mode + (a.has_alpha() ? 6.0 : 3.0)) * std::min(colors, 3),
                .values = {static_cast<float>(arguments.number("opacity")), full_scale(a.type), 1 / full_scale(a.type)},
                .number_places = wired_places(arguments, {"opacity"}),
                .body = combine_composite_body,
                .variant = 2 * mode + (b.has_alpha() ? 1 : 0)},
               read);
    return stages.finish();
}

}  // namespace

Operation composite_operation() {
    return {
        .name = "composite",
        .family = "Two images",
        .help =
            "Lays B over A of the same size with a blend mode, as W3C's Compositing and Blending defines them. The "
            "result "
            "has A's type, and alpha if A has; colour on grey gives RGB.",
        .ports = {"A", "B", number_port("opacity")},
        .optional_ports = 1,
        .parameters =
            {choice_parameter("mode", "How B's colour mixes with A's, as in CSS.", {modes.begin(), modes.end()}),
             {.name = "opacity", .help = "A factor on B's alpha.", .default_value = 1.0, .minimum = 0, .maximum = 1}},
        .lower = lower_composite};
}

}  // namespace pixelbench::kernels
