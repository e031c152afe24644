#include <fmt/core.h>

#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/pick.hpp"
#include "kernels/filter/canny/gradient.cl.hpp"
#include "kernels/filter/canny/hysteresis.hpp"
#include "kernels/filter/canny/ridges.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

namespace {

std::vector<Stage> lower_canny(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const double low = arguments.level("low", input.type);
    const double high = arguments.level("high", input.type);
    if (low < 0 || low > high)
        throw UsageError(fmt::format("low must be from 0 to high, but they are {:g} and {:g}", low, high));
    const bool squared = arguments.text("norm") == "l2";
    const Format gray = input.with_channels(1);
    const Format map = gray.with(PixelType::u8);
    std::vector<Stage> chain{
        {.shape = Shape::window,
         .output = gray.with(PixelType::f32),
         .radius_x = 1,
         .radius_y = 1,
         .border = Border::replicate,
         .arithmetic = 17.0 * input.color_channels() + 12,
         .body = filter_canny_gradient_body,
         .variant = squared ? 1 : 0},
        {.shape = Shape::window,
         .output = map,
         .radius_x = 1,
         .radius_y = 1,
         .border = Border::constant,
         .finish = Finish::nothing,
         .arithmetic = 17,
         .values = {static_cast<float>(squared ? low * low : low), static_cast<float>(squared ? high * high : high)},
         .body = filter_canny_ridges_body},
        hysteresis_stage(map)};
    if (input.type != PixelType::u8) chain.push_back(convert_stage(map, input.type));
    Stages stages(inputs);
    const Stages::Handle edges = stages.add_chain(std::move(chain), Stages::port());
    if (input.has_alpha())
        stages.add(pick_stage({gray, input}, {{0, 0}, {1, input.channels - 1}}), {edges, Stages::port()});
    return stages.finish();
}

}  // namespace

Operation canny_operation() {
    return {.name = "canny",
            .family = "Filter",
            .help = "Thin white edges on black, as OpenCV's Canny; it does not blur first.",
            .parameters = {level_parameter("low", "An edge goes on while the Sobel gradient is above this.", "20%"),
                           level_parameter("high", "An edge must be above this somewhere.", "60%"),
                           choice_parameter("norm", "The gradient as |gx| + |gy|, or as the root of their squares.",
                                            {"l1", "l2"})},
            .level_tolerance = 0,
            .lower = lower_canny};
}

}  // namespace pixelbench::kernels
