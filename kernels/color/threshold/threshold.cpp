#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/threshold/threshold.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/threshold/threshold.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// Comparing packed samples takes up to four times as many an instruction as the body does.
void threshold_row(const RowCall& call) {
    with_sample_type(call.input.type, [&]<class Sample>(Sample) {
        const hn::CappedTag<Sample, 64 / sizeof(Sample)> tag;
        const auto level = hn::Set(tag, static_cast<Sample>(call.stage->values[0]));
        const auto white = hn::Set(tag, static_cast<Sample>(full_scale(call.input.type)));
        const auto* from = reinterpret_cast<const Sample*>(call.rows[0]);
        auto* to = reinterpret_cast<Sample*>(call.output);
        const int channels = call.input.channels;
        const int count = call.count * channels;
        for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(tag))) {
            fetch_ahead(from + i);
            fetch_ahead(to + i);
            hn::StoreU(hn::IfThenElseZero(hn::LoadU(tag, from + i) > level, white), tag, to + i);
        }
        if (!call.input.has_alpha()) return;
        for (int i = channels - 1; i < count; i += channels) to[i] = from[i];
    });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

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
                         .body = color_threshold_body,
                         .row = ROW_FUNCTION(threshold_row),
                         .layout = RowLayout::packed}};
            }};
}

}  // namespace pixelbench::kernels
#endif
