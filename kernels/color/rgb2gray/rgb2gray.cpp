#include "kernels/color/rgb2gray/rgb2gray.cl.hpp"
#include "kernels/shared/conversion.hpp"
#include "kernels/shared/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/rgb2gray/rgb2gray.cpp"
#include <hwy/foreach_target.h>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {

void rgb2gray_row(const RowCall& call) {
    const std::vector<float>& values = call.stage->values;
    const std::array weights{splat(values[0]), splat(values[1]), splat(values[2]), splat(values[3])};
    fill_plane(call, 0, [weights, r = call.plane(0, 0), g = call.plane(0, 1), b = call.plane(0, 2)](int x) {
        return fused(load(b + x), weights[2], fused(load(g + x), weights[1], load(r + x) * weights[0])) * weights[3];
    });
    pass_alpha(call);
}

}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench {

HWY_EXPORT(rgb2gray_row);

Operation rgb2gray_operation() {
    return {.name = "rgb2gray",
            .family = "Colour",
            .help = "The weighted sum of red, green and blue; grey passes through.",
            .parameters = {choice_parameter("weights", "bt601 is 0.299, 0.587, 0.114; bt709 is 0.2126, 0.7152, 0.0722.",
                                            {"bt601", "bt709"})},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const Format& input = inputs[0];
                if (input.channels < 3) return {convert_stage(input, input.type)};
                // Whole-number weights keep an 8-bit sum exact, and a factor a hair too large makes its ties round up.
                std::vector<float> values{2990, 5870, 1140, std::nextafter(1e-4F, 1.0F)};
                if (arguments.text("weights") == "bt709") values = {2126, 7152, 722, values.back()};
                return {{.output = input.with_channels(input.channels - 2),
                         .finish = Finish::round,
                         .arithmetic = 6,
                         .values = values,
                         .source = rgb2gray_source,
                         .row = ROW_FUNCTION(rgb2gray_row)}};
            }};
}

}  // namespace pixelbench
#endif
