#include <algorithm>
#include <cmath>

#include "core/graph/stages.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/pick.hpp"
#include "kernels/combine/overlay/overlay.cl.hpp"
#include "kernels/geometry/moves.hpp"
#include "kernels/geometry/resize/resampling.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// Row by row.
constexpr std::array<std::string_view, 9> anchors{"top_left", "top",         "top_right", "left",        "center",
                                                  "right",    "bottom_left", "bottom",    "bottom_right"};

/// Where B starts along one axis. `side` is 0, 1 or 2, and `room` what A has more than B.
int start_of(int side, int room, int margin) {
    if (side == 1) return room / 2;
    return side == 0 ? margin : room - margin;
}

/// From B to an RGBA image of A's size, which is transparent around it.
std::vector<Stage> layer_stages(const Arguments& arguments, const Format& a, Format b) {
    std::vector<Stage> chain;
    const auto add = [&](Stage stage) { b = chain.emplace_back(std::move(stage)).output; };
    const double share = arguments.number("scale");
    if (const Format fitted = share > 0 ? fitted_within(b, share * a.width, share * a.height) : b; fitted != b) {
        // So that resampling rounds no more coarsely than the result does.
        if (b.type < a.type) add(convert_stage(b, a.type));
        add(resize_stage(b, fitted.with(b.type), ResizeMethod::wide_linear));
    }
    if (b.channels < 4 || !b.has_alpha()) {
        const int step = b.channels < 3 ? 0 : 1;
        const Pick alpha = b.has_alpha() ? Pick{0, 1} : Pick{Pick::white};
        add(pick_stage({b.as_data(false)}, {{0, 0}, {0, step}, {0, 2 * step}, alpha}));
    }
    const auto anchor = static_cast<int>(std::ranges::find(anchors, arguments.text("anchor")) - anchors.begin());
    const auto margin = static_cast<int>(
        std::min<double>(std::round(arguments.length("margin", std::min(a.width, a.height))), max_side));
    add(cut_stage(b, -start_of(anchor % 3, a.width - b.width, margin),
                  -start_of(anchor / 3, a.height - b.height, margin), a.width, a.height, Border::constant));
    return chain;
}

std::vector<Stage> lower_overlay(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& a = inputs[0];
    std::vector<Stage> chain = layer_stages(arguments, a, inputs[1]);
    const float white = full_scale(chain.back().output.type);
    const bool widens = a.channels < 3 && inputs[1].channels >= 3;
    const Format output = a.with_channels(a.channels + (widens ? 2 : 0));
    Stages stages(inputs);
    const Stages::Handle layer = stages.add_chain(std::move(chain), Stages::port(1));
    stages.add({.output = output,
                .arithmetic = 4 + 4.0 * output.as_data(false).color_channels() + (a.has_alpha() ? 5 : 0),
                .values = {static_cast<float>(arguments.number("opacity") / white), full_scale(a.type) / white},
                .body = combine_overlay_body,
                .variant = widens ? 1 : 0},
               {Stages::port(0), layer});
    return stages.finish();
}

}  // namespace

Operation overlay_operation() {
    Parameter anchor = choice_parameter("anchor", "Where on A it lies.", {anchors.begin(), anchors.end()});
    anchor.default_value = anchor.choices.back();
    return {
        .name = "overlay",
        .family = "Two images",
        .help =
            "Lays B on A by B's alpha, as a watermark; sizes, types and channels may differ. Colour on grey gives RGB.",
        .ports = {"A", "B"},
        .parameters =
            {anchor,
             {.name = "margin",
              .kind = Kind::length,
              .help = "From the anchor's edges; a percentage is of A's shorter side.",
              .default_value = 0.0,
              .initial = std::string("2%"),
              .minimum = 0,
              .slider = {{0, 200}}},
             {.name = "scale",
              .help = "B is fitted within this share of A's width and height; 0 keeps its own size.",
              .default_value = 0.0,
              .initial = 0.2,
              .minimum = 0,
              .maximum = 1},
             {.name = "opacity", .help = "A factor on B's alpha.", .default_value = 1.0, .minimum = 0, .maximum = 1}},
        // A scaled B has its colour and its alpha rounded first.
        .level_tolerance = 1.5,
        .lower = lower_overlay};
}

}  // namespace pixelbench::kernels
