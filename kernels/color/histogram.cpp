#include "kernels/color/histogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "core/device/cpu/parallel.hpp"
#include "core/device/device_list.hpp"
#include "core/error.hpp"
#include "core/image/sample_type.hpp"
#include "kernels/color/bins.cl.hpp"
#include "kernels/color/histogram.cl.hpp"
#include "kernels/color/look_up.hpp"
#include "kernels/sdk/sweep.hpp"

namespace pixelbench::kernels {
namespace {

using Counts = std::vector<std::uint32_t>;

constexpr std::size_t bins_of(std::size_t sample_size) {
    return sample_size == 1 ? 256 : 65536;
}

constexpr auto bin_of = []<class Sample>(Sample sample) -> std::size_t {
    if constexpr (std::is_integral_v<Sample>) {
        return sample;
    } else {
        const float rounded_up = std::min(sample > 0 ? sample : 0, 1.0F) * 65535 + 0.5F;
        return static_cast<int>(rounded_up);
    }
};

/// Neighbouring samples count in `Ways` histograms in turn, so that a run of one level does not wait on one counter.
template <class Sample, int Ways>
Counts count_rows(const View& image, int begin, int end) {
    constexpr std::size_t bins = bins_of(sizeof(Sample));
    const Format format = image.format;
    const int samples = format.width * format.channels;
    Counts counts(Ways * bins);
    for (int y = begin; y < end; ++y) {
        const Sample* row = image.row<Sample>(y);
        const auto count = [row, counters = counts.data()](int i, int way) {
            counters[way * bins + bin_of(row[i])] += std::isnan(row[i]) ? 0 : 1;
        };
        int i = 0;
        for (; i + Ways <= samples; i += Ways) {
#pragma GCC unroll 12
            for (int way = 0; way < Ways; ++way) count(i + way, way);
        }
        for (int way = 0; i + way < samples; ++way) count(i + way, way);
    }
    for (std::size_t i = format.channels * bins; i < counts.size(); ++i)
        counts[i % (format.channels * bins)] += counts[i];
    return counts;
}

template <class Sample>
void run_on_cpu(const View& input, const View& output, const HistogramRule& rule) {
    constexpr std::size_t bins = bins_of(sizeof(Sample));
    const Format& format = input.format;
    Counts counts(format.color_channels() * bins);
    std::mutex mutex;
    parallel_ranges(format.height, std::max(row_grain(format), format.height / (4 * cpu_threads())),
                    [&](int begin, int end) {
                        constexpr int twice = sizeof(Sample) == 1 ? 2 : 1;
                        const Counts own = format.channels == 3 ? count_rows<Sample, 3 * twice>(input, begin, end)
                                                                : count_rows<Sample, 4>(input, begin, end);
                        const std::scoped_lock lock(mutex);
                        for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += own[i];
                    });

    std::vector<int> levels(counts.size());
    for (std::size_t first = 0; first < counts.size(); first += bins)
        rule.make_table(std::span(counts).subspan(first, bins), std::span(levels).subspan(first, bins));
    std::vector<Sample> table(levels.begin(), levels.end());
    if constexpr (std::is_floating_point_v<Sample>) {
        for (float& level : table) level /= 65535;
    }
    parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
        for (int y = begin; y < end; ++y)
            look_up(input.row<Sample>(y), output.row<Sample>(y), format.width, format, table.data(), bins, bin_of);
    });
}

void record(Recorder& recorder, const HistogramRule& rule) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    const Format& format = input.format;
    if (!recorder.on_gpu()) {
        with_sample_type(format.type, [&]<class Sample>(Sample) {
            recorder.call([=] { run_on_cpu<Sample>(input, output, rule); });
        });
        return;
    }
    const int bins = static_cast<int>(bins_of(sample_bytes(format.type)));
    const int entries = bins * format.color_channels();
    const QuadSweep sweep(recorder, color_histogram_source, {{"BINS", std::to_string(bins)}});
    const Buffer* counts = recorder.scratch(entries * sizeof(std::uint32_t));
    const Buffer* table = recorder.scratch(entries * sizeof(std::uint16_t));
    launch_on(recorder, sweep.kernel, "clear_counts", entries / recorder.device.max_threads(), {}, {counts});
    launch_on(recorder, sweep.kernel, "count_samples", sweep.few_groups, {input},
              {format.width, format.height, sweep.few_groups, counts});
    launch_on(recorder, {{color_bins_source, rule.source}, {{"BINS", std::to_string(bins)}}}, "make_table",
              format.color_channels(), {}, {counts, table});
    launch_on(recorder, sweep.kernel, "apply_table", sweep.patches, {input, output},
              {format.width, format.height, sweep.patches, table});
}

}  // namespace

Stage histogram_stage(const Format& input, const HistogramRule& rule) {
    constexpr std::int64_t most = std::numeric_limits<std::uint32_t>::max();
    if (input.pixels() > most) {
        throw UsageError(fmt::format("a histogram counts at most {} pixels, and this is {}", most, describe(input)));
    }
    return {.shape = Shape::whole,
            .output = input,
            .arithmetic = 2.0 * input.color_channels(),
            .record = [rule](Recorder& recorder) { record(recorder, rule); }};
}

}  // namespace pixelbench::kernels
