#include <fmt/core.h>

#include "core/error.hpp"
#include "core/image/table.hpp"
#include "kernels/numbers/histogram/bins.hpp"
#include "kernels/numbers/histogram/histogram.cl.hpp"
#include "kernels/numbers/moments.hpp"
#include "kernels/numbers/tally.cl.hpp"
#include "kernels/numbers/tally.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

struct Binning {
    int bins = 0;
    /// Whether the last input holds moments, whose range takes the place of this one.
    bool measured = false;
    float low = 0;
    float high = 0;

    [[nodiscard]] int words(const Format& image) const { return HEADER_WORDS + bins * image.color_channels(); }
};

Table read_histogram(const Image& records) {
    const auto* words = records.row<std::uint32_t>(0);
    const std::size_t colors = words[1];
    const bool of_floats = words[HEADER_OF_FLOATS] != 0;
    const scalar::Bins bins =
        scalar::make_bins(static_cast<int>(words[HEADER_BINS]), scalar::as_float(words[HEADER_LOW]),
                          scalar::as_float(words[HEADER_HIGH]), of_floats);
    const auto edge = [&](int bin) -> double {
        if (!of_floats) return bins.low + static_cast<double>(bin) * bins.levels / bins.count;
        return bin == bins.count ? bins.high : scalar::edge_of(&bins, bin);
    };
    Table table{{"bin", "from", "to"}};
    const std::vector<Column> names =
        colors < 3 ? std::vector<Column>{"count", "data"} : std::vector<Column>{"red", "green", "blue", "data"};
    table.columns.insert(table.columns.end(), names.begin(), names.begin() + static_cast<int>(colors));
    for (int bin = 0; bin < bins.count; ++bin) {
        table.cells.insert(table.cells.end(), {static_cast<double>(bin), edge(bin), edge(bin + 1)});
        for (std::size_t channel = 0; channel < colors; ++channel)
            table.cells.push_back(words[HEADER_WORDS + channel * bins.count + bin]);
    }
    return table;
}

void count_on_cpu(const CountedRows& rows, Binning binning, const View& moments, const View& records) {
    const int colors = rows.format().color_channels();
    const bool of_floats = rows.format().type == PixelType::f32;
    if (binning.measured) {
        binning.low = scalar::extreme_of(moments.row<std::uint32_t>(0) + HEADER_WORDS, colors, MOMENT_LEAST);
        binning.high = scalar::extreme_of(moments.row<std::uint32_t>(0) + HEADER_WORDS, colors, MOMENT_GREATEST);
    }
    std::uint32_t* words = clear_records(records, binning.words(rows.format()), colors);
    words[HEADER_BINS] = binning.bins;
    words[HEADER_OF_FLOATS] = of_floats ? 1 : 0;
    words[HEADER_LOW] = scalar::as_uint(binning.low);
    words[HEADER_HIGH] = scalar::as_uint(binning.high);
    const scalar::Bins bins = scalar::make_bins(binning.bins, binning.low, binning.high, of_floats);
    tally(rows,
          {[&](std::uint32_t level) { return scalar::bin_for(&bins, level, false); }, std::bind_front(find_bins, bins),
           bins.count},
          std::span(words + HEADER_WORDS, bins.count * colors));
}

void record_counts(Recorder& recorder, const Binning& binning) {
    const View moments = recorder.inputs.back();
    const Format& image = recorder.inputs[0].format;
    if (!recorder.on_gpu()) {
        recorder.call([=, rows = CountedRows(recorder), records = recorder.output] {
            count_on_cpu(rows, binning, moments, records);
        });
        return;
    }
    clear_records(recorder, binning.words(image), image.color_channels());
    launch_counted(
        recorder, {numbers_tally_source, numbers_histogram_source}, "count_bins",
        {recorder.output.buffer, moments.buffer, binning.measured ? 1 : 0, binning.bins, binning.low, binning.high});
}

Binning binning_of(const Arguments& arguments, PixelType type) {
    if (arguments.text("range") == "samples") return {arguments.integer("bins"), true};
    const auto low = static_cast<float>(arguments.level("low", type));
    const auto high = static_cast<float>(arguments.level("high", type));
    if (type == PixelType::f32) {
        if (low >= high) throw UsageError(fmt::format("high must be above low, but they are {} and {}", high, low));
        return {arguments.integer("bins"), false, low, high};
    }
    if (low < 0 || high > full_scale(type) || std::ceil(low) > high) {
        throw UsageError(fmt::format("low and high must hold some levels of {} and lie from 0 to {}, but are {} and {}",
                                     name_of(type), full_scale(type), low, high));
    }
    return {arguments.integer("bins"), false, std::ceil(low), std::floor(high)};
}

std::vector<Stage> lower_histogram(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& image = inputs[0];
    check_countable(image.pixels(), image);
    const Binning binning = binning_of(arguments, image.type);
    Stages stages(inputs);
    std::vector<Stages::Handle> read = counted_inputs(stages, inputs);
    if (binning.measured) read.push_back(stages.add(moments_stage(image), read));
    stages.add({.shape = Shape::reduce,
                .output = table_format(binning.words(image) * sizeof(std::uint32_t), read_histogram),
                .arithmetic = 0,
                .record = [binning](Recorder& recorder) { record_counts(recorder, binning); }},
               read);
    return stages.finish();
}

}  // namespace

Operation histogram_operation() {
    return {
        .name = "histogram",
        .family = "Numbers",
        .help =
            "A row for each bin, with each colour channel's count of the samples that are at least its from and "
            "below its to, where neither alpha nor the mask is 0.",
        .ports = counted_ports(),
        .optional_ports = 1,
        .result = {"table", ValueKind::table},
        .parameters = {{.name = "bins",
                        .kind = Kind::integer,
                        .help = "They are equally wide.",
                        .default_value = 256.0,
                        .minimum = 1,
                        .maximum = 65536,
                        .slider = {{2, 1024}}},
                       choice_parameter("range", "From low to high, or from the least finite sample to the greatest.",
                                        {"fixed", "samples"}),
                       level_parameter("low", "The least sample that is counted.", "0%"),
                       level_parameter("high",
                                       "The greatest sample that is counted. The last bin ends there on f32, and "
                                       "one level beyond it on integers.",
                                       "100%")},
        .float_tolerance = 1e-6,
        .lower = lower_histogram};
}

}  // namespace pixelbench::kernels
