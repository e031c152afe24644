#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/threshold/threshold.cl.hpp"
#include "kernels/shared/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/threshold/threshold.cpp"
#include <hwy/foreach_target.h>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {

void threshold_row(const RowCall& call) {
    const Floats level = splat(call.stage->values[0]);
    const Floats white = splat(full_scale(call.input.type));
    for (int channel = 0; channel < call.input.color_channels(); ++channel) {
        fill_plane(call, channel,
                   [=, in = call.plane(0, channel)](int x) { return hn::IfThenElseZero(load(in + x) > level, white); });
    }
    pass_alpha(call);
}

}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench {

HWY_EXPORT(threshold_row);

Operation threshold_operation() {
    return {.name = "threshold",
            .family = "Segmentation",
            .help = "White where a sample is above the level, else black.",
            .parameters = {{.name = "level",
                            .kind = Kind::level,
                            .help = "In the image's own range, or a percentage of it.",
                            .initial = std::string("50%")}},
            .level_tolerance = 0,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const Format& input = inputs[0];
                double level = arguments.level("level", input.type);
                if (input.type != PixelType::f32) {
                    if (level < 0 || level > full_scale(input.type)) {
                        throw UsageError(fmt::format("level {} is outside the range of a {} image, 0 to {}", level,
                                                     name_of(input.type), full_scale(input.type)));
                    }
                    level = std::floor(level);
                }
                return {{.output = input,
                         .finish = Finish::nothing,
                         .arithmetic = 2.0 * input.color_channels(),
                         .values = {static_cast<float>(level)},
                         .source = threshold_source,
                         .row = ROW_FUNCTION(threshold_row)}};
            }};
}

}  // namespace pixelbench
#endif
