#include <fmt/core.h>

#include "core/error.hpp"
#include "core/names.hpp"
#include "kernels/color/threshold/automatic.hpp"
#include "kernels/color/threshold/threshold.cl.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/wired.hpp"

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
        const float white = full_scale(call.input.type);
        const float given = call.values[0];
        // A wired level may be NaN, which nothing is above, or negative, which every integer is above.
        const float level = hwy::IsFloat<Sample>() ? given : std::floor(given < white ? std::max(given, 0.0F) : white);
        const auto set = [&](float sample) { return hn::Set(tag, static_cast<Sample>(sample)); };
        const auto all_if = [&](bool condition) { return condition ? hn::Not(set(0)) : set(0); };
        const auto always = hn::MaskFromVec(all_if(!hwy::IsFloat<Sample>() && given < 0));
        const int mode = call.stage->variant / 2;
        const auto bound = set(level);
        const auto above = set(mode == 0 ? white : mode == 2 ? level : 0);
        const auto below = set(mode == 1 ? white : 0);
        const auto kept_above = all_if(mode == 3);
        const auto kept_below = all_if(mode == 2 || mode == 4);
        const auto* from = reinterpret_cast<const Sample*>(call.rows[0]);
        auto* to = reinterpret_cast<Sample*>(call.output);
        const int channels = call.input.channels;
        const int count = call.count * channels;
        for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(tag))) {
            fetch_ahead(from + i);
            fetch_ahead(to + i);
            const auto samples = hn::LoadU(tag, from + i);
            hn::StoreU(hn::IfThenElse(hn::Or(samples > bound, always), hn::OrAnd(above, samples, kept_above),
                                      hn::OrAnd(below, samples, kept_below)),
                       tag, to + i);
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

namespace {

/// In the order in which the body numbers them.
constexpr std::array<std::string_view, 5> modes{"binary", "inverted", "truncate", "to_zero", "to_zero_inverted"};
constexpr std::array<std::string_view, 6> methods{"fixed", "otsu", "mean", "triangle", "li", "percentile"};

float fixed_level(const Arguments& arguments, PixelType type) {
    const double level = arguments.level("level", type);
    if (type == PixelType::f32) return static_cast<float>(level);
    if (level < 0 || level > full_scale(type)) {
        throw UsageError(fmt::format("level {} is outside the range of a {} image, 0 to {}", level, name_of(type),
                                     full_scale(type)));
    }
    return static_cast<float>(std::floor(level));
}

std::vector<Stage> lower_threshold(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const auto method = parse_name<ThresholdMethod>(arguments.text("method"), methods, "method");
    const bool automatic = method != ThresholdMethod::fixed;
    const bool wired = is_wired(arguments, "level");
    if (automatic && wired) {
        throw UsageError(
            fmt::format("method={} finds a level of its own; take the wire from level, or set method=fixed",
                        arguments.text("method")));
    }
    const bool each_channel = automatic && input.color_channels() > 1;
    const auto mode = static_cast<int>(std::ranges::find(modes, arguments.text("mode")) - modes.begin());
    Stage stage{.output = input,
                .finish = Finish::nothing,
                .arithmetic = 2.0 * input.color_channels(),
                .body = color_threshold_body,
                .variant = 2 * mode + (each_channel ? 1 : 0)};
    if (!each_channel) stage.use_packed(ROW_FUNCTION(threshold_row));
    Stages stages(inputs);
    std::vector read{Stages::port()};
    if (automatic) read.push_back(add_automatic_levels(stages, input, method, arguments.number("percent")));
    if (wired) read.push_back(Stages::port(1));
    if (read.size() == 1) stage.values = {fixed_level(arguments, input.type)};
    stages.add(std::move(stage), read);
    return stages.finish();
}

}  // namespace

Operation threshold_operation() {
    return {
        .name = "threshold",
        .family = "Segmentation",
        .help = "White where a sample is above a level, else black; the level is given, or found from the histogram.",
        .ports = {"image", number_port("level")},
        .optional_ports = 1,
        .parameters = {level_parameter("level",
                                       "For the method fixed; in the image's own range, or a percentage of it.", "50%"),
                       choice_parameter(
                           "mode",
                           "What a sample becomes if it is above the level, and if not: white and 0, 0 and white, the "
                           "level and itself, itself and 0, 0 and itself. As OpenCV's.",
                           {modes.begin(), modes.end()}),
                       choice_parameter(
                           "method",
                           "The others find a level for each colour channel, as scikit-image does. Transparent pixels "
                           "do not count, and f32 has 65536 bins that span its finite samples.",
                           {methods.begin(), methods.end()}),
                       {.name = "percent",
                        .help = "For the method percentile: the level is the lowest that this many in a hundred "
                                "samples are not above.",
                        .default_value = 50.0,
                        .minimum = 0,
                        .maximum = 100}},
        .level_tolerance = 0,
        .lower = lower_threshold};
}

}  // namespace pixelbench::kernels
#endif
