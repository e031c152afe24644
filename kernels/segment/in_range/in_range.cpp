#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/wired.hpp"
#include "kernels/segment/in_range/in_range.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/segment/in_range/in_range.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// For one channel of any type.
void grey_in_range(const RowCall& call) {
    const float low = call.values[0];
    const float high = call.values[4];
    const int count = call.count;
    auto* to = reinterpret_cast<std::uint8_t*>(call.output);
    with_sample_type(call.input.type, [&]<class Sample>(Sample) {
        const auto* from = reinterpret_cast<const Sample*>(call.rows[0]);
        if constexpr (sizeof(Sample) == 1) {
            const hn::CappedTag<Sample, 64> tag;
            const float first = std::max(std::ceil(low), 0.0F);
            const float last = std::min(std::floor(high), 255.0F);
            const auto byte = [&](float level) { return hn::Set(tag, static_cast<Sample>(first <= last ? level : 0)); };
            const auto least = byte(first);
            const auto span = byte(last - first);
            const auto white = byte(255);
            for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(tag))) {
                fetch_ahead(from + x);
                fetch_ahead(to + x);
                // What lies below the range wraps around to above it.
                hn::StoreU(hn::IfThenZeroElse(hn::LoadU(tag, from + x) - least > span, white), tag, to + x);
            }
        } else {
            const hn::Rebind<std::uint8_t, FloatTag> tag;
            for (int x = 0; x < count; x += lanes) {
                fetch_ahead(from + x);
                const Floats samples = load_samples(from + x);
                const auto inside = hn::And(samples >= splat(low), samples <= splat(high));
                hn::StoreU(to_levels(tag, hn::IfThenElseZero(inside, splat(255))), tag, to + x);
            }
        }
    });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(grey_in_range);

namespace {

std::vector<Stage> lower_in_range(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    Stage stage{.output = mask_format(input),
                .finish = Finish::nothing,
                .arithmetic = 2.0 * input.channels,
                .number_places = wired_places(arguments, {"low", "", "", "", "high"}),
                .body = segment_in_range_body,
                .variant = (is_wired(arguments, "low") ? 1 : 0) + (is_wired(arguments, "high") ? 2 : 0)};
    for (const std::string_view end : {"low", "high"}) {
        const std::vector<double> levels = arguments.numbers(end);
        if (levels.size() > 1 && std::ssize(levels) != input.color_channels() && !is_wired(arguments, end)) {
            throw UsageError(
                fmt::format("{} has {} numbers, and the image is {}; give one for all, or one for each "
                            "colour channel",
                            end, levels.size(), layout_of(input)));
        }
        for (std::size_t channel = 0; channel < 4; ++channel)
            stage.values.push_back(static_cast<float>(levels[channel % levels.size()]));
    }
    if (input.channels == 1) stage.use_packed(ROW_FUNCTION(grey_in_range));
    return {stage};
}

}  // namespace

Operation in_range_operation() {
    return {.name = "in_range",
            .family = "Segmentation",
            .help =
                "An 8-bit mask: white where every colour channel lies from low to high, both included, as OpenCV's "
                "inRange. Transparent pixels are black.",
            .ports = {"image", number_port("low"), number_port("high")},
            .optional_ports = 2,
            .parameters = {{.name = "low",
                            .kind = Kind::numbers,
                            .help = "In the image's own range; one for all colour channels, or one for each.",
                            .default_value = std::string("0"),
                            .initial = std::string("64")},
                           {.name = "high",
                            .kind = Kind::numbers,
                            .help = "Likewise.",
                            .default_value = std::string("65535"),
                            .initial = std::string("192")}},
            .level_tolerance = 0,
            .lower = lower_in_range};
}

}  // namespace pixelbench::kernels
#endif
