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

void range_on_cpu(const View& input, const View& output) {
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
        std::ranges::copy(range, output.row<float>(0));
    });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(range_on_cpu);

Stage range_stage() {
    const auto record = [](Recorder& recorder) {
        const View range = recorder.output;
        if (!recorder.on_gpu()) {
            recorder.call([input = recorder.inputs[0], range] { HWY_DYNAMIC_DISPATCH(range_on_cpu)(input, range); });
            return;
        }
        const QuadSweep sweep(recorder, color_normalize_range_source);
        if (recorder.is_first_part()) launch_on(recorder, sweep.kernel, "clear_range", 1, {}, {range.buffer});
        sweep.launch(recorder, "find_range", sweep.few_groups, recorder.inputs[0], {range.buffer});
    };
    return {.shape = Shape::reduce, .output = number_format(2), .arithmetic = 0, .record = record};
}

}  // namespace pixelbench::kernels
#endif
