#include "kernels/color/conversion.hpp"

#include "kernels/color/conversion.cl.hpp"

namespace pixelbench::kernels {

Stage convert_stage(const Format& input, PixelType type) {
    const float from = full_scale(input.type);
    const float to = full_scale(type);
    Finish finish = to < from ? Finish::round : Finish::nothing;
    if (input.type == PixelType::f32) finish = Finish::round_and_saturate;
    return {.output = input.with(type),
            .finish = finish,
            .arithmetic = 1.0 * input.channels,
            .values = {to < from ? from / to : to / from},
            .body = color_conversion_body,
            .variant = to < from ? 1 : 0};
}

}  // namespace pixelbench::kernels
