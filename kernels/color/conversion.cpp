#include "kernels/color/conversion.hpp"

#include "kernels/color/conversion.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/conversion.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void convert_row(const RowCall& call) {
    const Floats factor = splat(call.stage->values[0]);
    const bool shrinks = full_scale(call.stage->output.type) < full_scale(call.input.type);
    for (int channel = 0; channel < call.input.channels; ++channel) {
        fill_plane(call, channel, [=, in = call.plane(0, channel)](int x) {
            return shrinks ? load(in + x) / factor : load(in + x) * factor;
        });
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(convert_row);

Stage convert_stage(const Format& input, PixelType type) {
    const float from = full_scale(input.type);
    const float to = full_scale(type);
    Finish finish = to < from ? Finish::round : Finish::nothing;
    if (input.type == PixelType::f32) finish = Finish::round_and_saturate;
    return {.output = input.with(type),
            .finish = finish,
            .arithmetic = 1.0 * input.channels,
            .values = {to < from ? from / to : to / from},
            .source = color_conversion_source,
            .defines = {{"SHRINKS", to < from ? "1" : "0"}},
            .row = ROW_FUNCTION(convert_row)};
}

}  // namespace pixelbench::kernels
#endif
