#include "kernels/combine/axpy/axpy.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/combine/axpy/axpy.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void axpy_row(const RowCall& call) {
    const Floats alpha = splat(call.stage->values[0]);
    for (int channel = 0; channel < call.input.channels; ++channel) {
        fill_plane(call, channel, [alpha, a = call.plane(0, channel), b = call.plane(1, channel)](int x) {
            return fused(alpha, load(a + x), load(b + x));
        });
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(axpy_row);

Operation axpy_operation() {
    return {.name = "axpy",
            .family = "Two images",
            .help = "alpha times X, plus Y, on all channels alike.",
            .ports = {"X", "Y"},
            .parameters = {{.name = "alpha", .help = "The factor on X.", .default_value = 1.0, .slider = {{-4, 4}}}},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                require_same_format(inputs);
                return {{.output = inputs[0],
                         .arithmetic = 2.0 * inputs[0].channels,
                         .values = {static_cast<float>(arguments.number("alpha"))},
                         .source = combine_axpy_source,
                         .row = ROW_FUNCTION(axpy_row)}};
            }};
}

}  // namespace pixelbench::kernels
#endif
