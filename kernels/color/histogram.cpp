#include "kernels/color/histogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "core/device/cpu/parallel.hpp"
#include "core/device/cpu/row_call.hpp"
#include "core/device/device_list.hpp"
#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "core/image/sample_type.hpp"
#include "kernels/color/bins.cl.hpp"
#include "kernels/color/histogram.cl.hpp"
#include "kernels/color/look_up.cl.hpp"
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
void count_on_cpu(const View& input, std::span<std::uint32_t> counts) {
    const Format& format = input.format;
    std::ranges::fill(counts, 0);
    std::mutex mutex;
    parallel_ranges(format.height, std::max(row_grain(format), format.height / (4 * usable_threads())),
                    [&](int begin, int end) {
                        constexpr int twice = sizeof(Sample) == 1 ? 2 : 1;
                        const Counts own = format.channels == 3 ? count_rows<Sample, 3 * twice>(input, begin, end)
                                                                : count_rows<Sample, 4>(input, begin, end);
                        const std::scoped_lock lock(mutex);
                        for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += own[i];
                    });
}

void record_counts(Recorder& recorder) {
    const View input = recorder.inputs[0];
    const View counts = recorder.output;
    const Format& format = input.format;
    const int bins = static_cast<int>(bins_of(sample_bytes(format.type)));
    const int entries = bins * format.color_channels();
    if (!recorder.on_gpu()) {
        with_sample_type(format.type, [&]<class Sample>(Sample) {
            recorder.call([=] { count_on_cpu<Sample>(input, std::span(counts.row<std::uint32_t>(0), entries)); });
        });
        return;
    }
    const QuadSweep sweep(recorder, color_histogram_source, {{"BINS", std::to_string(bins)}});
    if (recorder.is_first_part())
        launch_on(recorder, sweep.kernel, "clear_counts", entries / recorder.device.max_threads(), {}, {counts.buffer});
    sweep.launch(recorder, "count_samples", sweep.few_groups, input, {counts.buffer});
}

void record_table(Recorder& recorder, const HistogramRule& rule, PixelType type) {
    const View counts = recorder.inputs[0];
    const View table = recorder.output;
    const std::size_t bins = table.format.width;
    if (recorder.on_gpu()) {
        const Defines defines{{"BINS", std::to_string(bins)}, {"SAMPLE_BYTES", std::to_string(sample_bytes(type))}};
        launch_on(recorder, {{color_bins_source, rule.source}, defines}, "make_table", table.format.height, {},
                  {counts.buffer, table.buffer});
        return;
    }
    recorder.call([=] {
        std::vector<int> levels(bins);
        const float divisor = type == PixelType::f32 ? 65535 : 1;
        for (int channel = 0; channel < table.format.height; ++channel) {
            rule.make_table({counts.row<std::uint32_t>(0) + channel * bins, bins}, levels);
            std::ranges::transform(levels, table.row<float>(channel),
                                   [=](int level) { return static_cast<float>(level) / divisor; });
        }
    });
}

template <class Sample>
void look_up_row(const RowCall& call) {
    constexpr std::size_t bins = bins_of(sizeof(Sample));
    const auto* in = reinterpret_cast<const Sample*>(call.rows[0]);
    auto* out = reinterpret_cast<Sample*>(call.output);
    if constexpr (sizeof(Sample) == 1) {
        std::array<Sample, 4 * bins> table;
        for (int channel = 0; channel < call.input.color_channels(); ++channel)
            std::copy_n(call.table + channel * bins, bins, table.begin() + channel * bins);
        look_up(in, out, call.count, call.input, table.data(), bins, bin_of);
    } else {
        look_up(in, out, call.count, call.input, call.table, bins, bin_of);
    }
}

}  // namespace

std::vector<Stage> histogram_stages(const Format& input, const HistogramRule& rule) {
    constexpr std::int64_t most = std::numeric_limits<std::uint32_t>::max();
    if (input.pixels() > most) {
        throw UsageError(fmt::format("a histogram counts at most {} pixels, and this is {}", most, describe(input)));
    }
    const int bins = static_cast<int>(bins_of(sample_bytes(input.type)));
    Stages stages({input});
    const Stages::Handle table = stages.add_chain(
        {{.shape = Shape::reduce,
          .output = bytes_format(sizeof(std::uint32_t) * bins * input.color_channels()),
          .arithmetic = 0,
          .record = record_counts},
         {.shape = Shape::whole,
          .output = table_format(bins, input.color_channels()),
          .arithmetic = 0,
          .record = [rule, type = input.type](Recorder& recorder) { record_table(recorder, rule, type); }}},
        Stages::port());
    Stage look{.output = input,
               .finish = Finish::nothing,
               .arithmetic = 2.0 * input.color_channels(),
               .body = color_look_up_source,
               .defines = {{"STRIDE", std::to_string(bins)}}};
    with_sample_type(input.type, [&]<class Sample>(Sample) { look.use_packed(look_up_row<Sample>); });
    stages.add(std::move(look), {Stages::port(), table});
    return stages.finish();
}

}  // namespace pixelbench::kernels
