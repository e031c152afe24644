#include <limits>
#include <mutex>

#include "core/device/cpu/parallel.hpp"
#include "kernels/color/normalize/normalize.cl.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/normalize/normalize.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// Widens `range` to the finite colour samples of one row.
template <class Sample>
void widen_range(const Sample* row, const Format& format, std::array<float, 2>& range) {
    const hn::ScalableTag<Sample> tag;
    constexpr int step = static_cast<int>(hn::MaxLanes(tag));
    const int count = format.width * format.channels;
    const auto include = [&](int position, float sample) {
        if (position % format.channels == format.color_channels() || !std::isfinite(sample)) return;
        range = {std::min(range[0], sample), std::max(range[1], sample)};
    };
    // With alpha, a lane must always meet the same channel.
    const int whole = format.has_alpha() && step % 4 != 0 ? 0 : count / step * step;
    const auto top = hn::Set(tag, std::numeric_limits<Sample>::max());
    const auto bottom = hn::Set(tag, std::numeric_limits<Sample>::lowest());
    auto least = top;
    auto greatest = bottom;
    for (int i = 0; i < whole; i += step) {
        const auto samples = hn::LoadU(tag, row + i);
        if constexpr (hwy::IsFloat<Sample>()) {
            least = hn::Min(least, hn::IfThenElse(hn::IsFinite(samples), samples, top));
            greatest = hn::Max(greatest, hn::IfThenElse(hn::IsFinite(samples), samples, bottom));
        } else {
            least = hn::Min(least, samples);
            greatest = hn::Max(greatest, samples);
        }
    }
    Sample ends[2][step];
    hn::StoreU(least, tag, ends[0]);
    hn::StoreU(greatest, tag, ends[1]);
    for (int lane = 0; lane < step; ++lane) {
        if (ends[0][lane] > ends[1][lane]) continue;
        include(lane, ends[0][lane]);
        include(lane, ends[1][lane]);
    }
    for (int i = whole; i < count; ++i) include(i, row[i]);
}

void normalize_on_cpu(const View& input, const View& output, float low, float high) {
    const Format& format = input.format;
    with_sample_type(format.type, [&]<class Sample>(Sample) {
        constexpr std::array<float, 2> nothing{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
        std::array range = nothing;
        std::mutex mutex;
        parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
            std::array own = nothing;
            for (int y = begin; y < end; ++y) widen_range(input.row<Sample>(y), format, own);
            const std::scoped_lock lock(mutex);
            range = {std::min(range[0], own[0]), std::max(range[1], own[1])};
        });
        const float least = 0.5F * range[0];
        const float span = 0.5F * range[1] - least;
        const float gain = span > 1e-30F ? (high - low) / span : 0;
        const auto stretch = [=](Floats sample, Floats) {
            return fused(fused(sample, splat(0.5F), splat(-least)), splat(gain), splat(low));
        };
        parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
            for (int y = begin; y < end; ++y)
                map_colors(input.row<Sample>(y), input.row<Sample>(y), output.row<Sample>(y), format.width,
                           format.channels, stretch);
        });
    });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(normalize_on_cpu);

namespace {

void record(Recorder& recorder, float low, float high) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    if (!recorder.on_gpu()) {
        recorder.call([=] { HWY_DYNAMIC_DISPATCH(normalize_on_cpu)(input, output, low, high); });
        return;
    }
    const Format& format = input.format;
    const QuadSweep sweep(recorder, color_normalize_source);
    const Buffer* range = recorder.scratch(2 * sizeof(int));
    launch_on(recorder, sweep.kernel, "clear_range", 1, {}, {range});
    launch_on(recorder, sweep.kernel, "find_range", sweep.few_groups, {input},
              {format.width, format.height, sweep.few_groups, range});
    launch_on(recorder, sweep.kernel, "stretch", sweep.patches, {input, output},
              {format.width, format.height, sweep.patches, range, low, high});
}

}  // namespace

Operation normalize_operation() {
    return {
        .name = "normalize",
        .family = "Colour",
        .help = "Stretches the colour channels together, so that their finite samples span the range from low to high.",
        .parameters = {level_parameter("low", "What the least sample becomes, and all of a flat image.", "0%"),
                       level_parameter("high", "What the greatest sample becomes.", "100%")},
        .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
            const auto low = static_cast<float>(arguments.level("low", inputs[0].type));
            const auto high = static_cast<float>(arguments.level("high", inputs[0].type));
            return {{.shape = Shape::whole,
                     .output = inputs[0],
                     .arithmetic = 6.0 * inputs[0].color_channels(),
                     .record = [=](Recorder& recorder) { record(recorder, low, high); }}};
        }};
}

}  // namespace pixelbench::kernels
#endif
