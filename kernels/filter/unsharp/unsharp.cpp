
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/filter/unsharp/unsharp.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/unsharp/unsharp.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void unsharp_row(const RowCall& call) {
    const Floats amount = splat(call.stage->values[0]);
    const Floats threshold = splat(call.stage->values[1]);
    for (int channel = 0; channel < call.input.color_channels(); ++channel) {
        fill_plane(call, channel, [=, sharp = call.plane(0, channel), blurred = call.plane(1, channel)](int x) {
            const Floats detail = load(sharp + x) - load(blurred + x);
            return fused(detail - hn::Min(hn::Max(detail, hn::Neg(threshold)), threshold), amount, load(sharp + x));
        });
    }
    pass_alpha(call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(unsharp_row);

Operation unsharp_operation() {
    return {.name = "unsharp",
            .family = "Filter",
            .help = "Sharpens by adding what a Gaussian blur would take away.",
            .parameters = {{.name = "sigma",
                            .help = "The blur's standard deviation in pixels.",
                            .default_value = 1.0,
                            .minimum = 0.1,
                            .maximum = 42,
                            .slider = {{0.3, 10}}},
                           {.name = "amount",
                            .help = "How much of the detail is added.",
                            .default_value = 1.0,
                            .minimum = 0,
                            .maximum = 10,
                            .slider = {{0, 4}}},
                           {.name = "threshold",
                            .kind = Kind::level,
                            .help = "So much of each detail is left alone, which spares noise.",
                            .default_value = std::string("0%"),
                            .minimum = 0},
                           border_parameter()},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                const Format& input = inputs[0];
                const std::vector<double> weights = gaussian_weights(0, arguments.number("sigma"));
                std::vector<Stage> stages =
                    separable_stages(input, weights, weights,
                                     {.border = border_of(arguments), .alpha = Alpha::weighted, .averages = true});
                stages.back().output.type = PixelType::f32;
                for (Stage& part : stages.back().cpu_parts) part.output.type = PixelType::f32;
                stages.push_back({.output = input,
                                  .inputs = {0, static_cast<int>(stages.size())},
                                  .arithmetic = 6.0 * input.color_channels(),
                                  .values = {static_cast<float>(arguments.number("amount")),
                                             static_cast<float>(arguments.level("threshold", input.type))},
                                  .source = filter_unsharp_source,
                                  .row = ROW_FUNCTION(unsharp_row)});
                return stages;
            }};
}

}  // namespace pixelbench::kernels
#endif
