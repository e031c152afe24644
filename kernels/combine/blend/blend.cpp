#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/combine/blend/blend.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/combine/blend/blend.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void blend_row(const RowCall& given, int mask_colors) {
    const RowCall call = given;
    const Finisher finisher(call);
    const Floats amount = splat(call.stage->values[0]);
    const Floats one = splat(1);
    const int colors = call.input.color_channels();
    const std::ptrdiff_t stride = call.plane_stride;
    const float* a = call.plane(0, 0);
    const float* b = call.plane(1, 0);
    const float* mask = mask_colors > 0 ? call.plane(2, 0) : nullptr;
    for (int x = 0; x < call.count; x += lanes) {
        Floats of_b = amount;
        if (mask_colors == 1) of_b *= load(mask + x);
        if (mask_colors == 3) of_b *= load(mask + x) + load(mask + stride + x) + load(mask + 2 * stride + x);
        if (call.input.has_alpha()) {
            const Floats visible = of_b * load(b + colors * stride + x);
            const Floats alpha = fused(one - of_b, load(a + colors * stride + x), visible);
            finisher.store(alpha, call.output_plane(colors) + x);
            of_b = hn::IfThenElse(alpha > splat(1e-30F), visible / alpha, of_b);
        }
        for (int i = 0; i < colors; ++i) {
            finisher.store(fused(of_b, load(b + i * stride + x), (one - of_b) * load(a + i * stride + x)),
                           call.output_plane(i) + x);
        }
    }
}

/// With neither a mask nor alpha.
void fade_row(const RowCall& call) {
    map_colors(call, [of_b = splat(call.stage->values[0])](Floats a, Floats b) {
        return fused(of_b, b, (splat(1) - of_b) * a);
    });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(blend_row);
HWY_EXPORT(fade_row);

Operation blend_operation() {
    return {.name = "blend",
            .family = "Two images",
            .help = "Fades from A to B, with colour weighted by alpha; a mask limits that to where it is bright.",
            .ports = {"A", "B", "mask"},
            .optional_ports = 1,
            .parameters = {{.name = "amount",
                            .help = "B's share; with a mask, where that is white.",
                            .default_value = 0.5,
                            .minimum = 0,
                            .maximum = 1}},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                require_same_format(inputs);
                const Format& mask = inputs.back();
                if (mask.width != inputs[0].width || mask.height != inputs[0].height) {
                    throw UsageError(fmt::format("the mask must have the images' size, but they are {} and it is {}",
                                                 describe(inputs[0]), describe(mask)));
                }
                const int mask_colors = inputs.size() > 2 ? mask.color_channels() : 0;
                const double white = mask_colors > 0 ? mask_colors * full_scale(mask.type) : 1;
                const bool may_overshoot = mask_colors > 0 && mask.type == PixelType::f32;
                Stage stage{
                    .output = inputs[0],
                    .finish = may_overshoot ? Finish::round_and_saturate : Finish::round,
                    .arithmetic = 3.0 * inputs[0].channels + mask_colors + 1,
                    .values = {static_cast<float>(arguments.number("amount") / white)},
                    .source = combine_blend_source,
                    .defines = {{"MASK_COLORS", std::to_string(mask_colors)}},
                    .row = [mask_colors](const RowCall& call) { HWY_DYNAMIC_DISPATCH(blend_row)(call, mask_colors); }};
                if (mask_colors == 0 && !inputs[0].has_alpha()) stage.use_packed(ROW_FUNCTION(fade_row));
                return {stage};
            }};
}

}  // namespace pixelbench::kernels
#endif
