#include "kernels/color/normalize/range.hpp"

#include <limits>
#include <mutex>

#include "core/device/cpu/parallel.hpp"
#include "kernels/color/normalize/range.cl.hpp"
#include "kernels/sdk/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/normalize/range.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// Each channel's least and greatest finite sample.
struct Ranges {
    Ranges() {
        least.fill(std::numeric_limits<float>::max());
        greatest.fill(std::numeric_limits<float>::lowest());
    }

    void include(int channel, float sample) {
        if (!std::isfinite(sample)) return;
        least[channel] = std::min(least[channel], sample);
        greatest[channel] = std::max(greatest[channel], sample);
    }

    /// Of the other's first `colors` channels, into this one's first `ranges`.
    void join(const Ranges& other, int colors, int ranges) {
        for (int channel = 0; channel < colors; ++channel) {
            least[channel % ranges] = std::min(least[channel % ranges], other.least[channel]);
            greatest[channel % ranges] = std::max(greatest[channel % ranges], other.greatest[channel]);
        }
    }

    std::array<float, 4> least{};
    std::array<float, 4> greatest{};
};

/// Of `count` samples of `channels` channels, alpha and what it hides included.
template <class Sample>
Ranges ranges_of(const Sample* row, int count, int channels) {
    const hn::ScalableTag<Sample> tag;
    constexpr int step = static_cast<int>(hn::MaxLanes(tag));
    // A lane must always meet the same channel.
    const int period = step % channels == 0 ? step : step * channels;
    const int whole = count / period * period;
    const auto top = hn::Set(tag, std::numeric_limits<Sample>::max());
    const auto bottom = hn::Set(tag, std::numeric_limits<Sample>::lowest());
    Ranges ranges;
    for (int first = 0; first < period; first += step) {
        auto least = top;
        auto greatest = bottom;
        for (int i = first; i < whole; i += period) {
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
            for (const auto& end : ends) ranges.include((first + lane) % channels, end[lane]);
        }
    }
    for (int i = whole; i < count; ++i) ranges.include(i % channels, row[i]);
    return ranges;
}

template <class Sample>
Ranges visible_ranges(const Sample* row, const Format& format, bool together) {
    const int count = format.width * format.channels;
    const int colors = format.color_channels();
    const Ranges all = ranges_of(row, count, together && !format.has_alpha() ? 1 : format.channels);
    if (!format.has_alpha() || all.least[colors] > 0) return all;
    Ranges visible;
    for (int i = 0; i < count; i += format.channels) {
        if (row[i + colors] <= 0) continue;
        for (int channel = 0; channel < colors; ++channel) visible.include(channel, row[i + channel]);
    }
    return visible;
}

void range_on_cpu(const View& input, const View& output) {
    const Format& format = input.format;
    const int count = output.format.width / 2;
    Ranges ranges;
    with_sample_type(format.type, [&]<class Sample>(Sample) {
        std::mutex mutex;
        parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
            Ranges own;
            for (int y = begin; y < end; ++y)
                own.join(visible_ranges(input.row<Sample>(y), format, count == 1), format.color_channels(), count);
            const std::scoped_lock lock(mutex);
            ranges.join(own, count, count);
        });
    });
    auto* numbers = output.row<float>(0);
    for (int i = 0; i < count; ++i) {
        *numbers++ = ranges.least[i];
        *numbers++ = ranges.greatest[i];
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(range_on_cpu);

Stage range_stage(int ranges) {
    const auto record = [ranges](Recorder& recorder) {
        const View range = recorder.output;
        if (!recorder.on_gpu()) {
            recorder.call([input = recorder.inputs[0], range] { HWY_DYNAMIC_DISPATCH(range_on_cpu)(input, range); });
            return;
        }
        const QuadSweep sweep(recorder, color_normalize_range_source, {{"RANGES", std::to_string(ranges)}});
        if (recorder.is_first_part()) launch_on(recorder, sweep.kernel, "clear_range", 1, {}, {range.buffer});
        sweep.launch(recorder, "find_range", sweep.few_groups, recorder.inputs[0], {range.buffer});
    };
    return {.shape = Shape::reduce, .output = number_format(2 * ranges), .arithmetic = 0, .record = record};
}

}  // namespace pixelbench::kernels
#endif
