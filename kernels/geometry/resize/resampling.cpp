#include "kernels/geometry/resize/resampling.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "kernels/geometry/resampled.cl.hpp"
#include "kernels/geometry/resize/resize.cl.hpp"
#include "kernels/geometry/resize/resized.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

constexpr std::array<std::string_view, 6> method_names{"linear", "nearest", "cubic",
                                                       "area",   "lanczos", "nearest_exact"};
/// By method, the columns that a GPU thread reads at once.
constexpr std::array method_runs{2, 1, 4, 2, 4, 1, 4, 4, 4};

/// Whether the count of taps follows the sizes.
bool varies(ResizeMethod method) {
    return method == ResizeMethod::area || is_wide(method);
}

/// A resizing as a GPU does it.
struct Resampling {
    Resampling(const Format& from, const Format& to, ResizeMethod by)
        : input(from),
          output(to),
          method(by),
          run(method_runs.at(static_cast<int>(by))),
          taps_x(Axis::taps_of(by, from.width, to.width, run)),
          taps_y(Axis::taps_of(by, from.height, to.height)) {}

    [[nodiscard]] std::size_t columns_size() const { return static_cast<std::size_t>(output.width) * (taps_x + 1); }
    [[nodiscard]] std::size_t rows_size() const { return static_cast<std::size_t>(output.height) * (taps_y + 1); }
    [[nodiscard]] std::size_t table_size() const { return columns_size() + rows_size(); }

    /// Each position's first tap, and then each tap's weights.
    static std::vector<float> table_of(const Axis& axis) {
        std::vector<float> numbers(axis.first.begin(), axis.first.end());
        numbers.insert(numbers.end(), axis.weights.begin(), axis.weights.end());
        return numbers;
    }
    [[nodiscard]] std::vector<float> columns() const { return table_of(Axis(method, input.width, output.width, run)); }
    [[nodiscard]] std::vector<float> rows() const { return table_of(Axis(method, input.height, output.height)); }
    /// The two, one after the other.
    [[nodiscard]] std::vector<float> table() const {
        std::vector<float> numbers = columns();
        std::ranges::copy(rows(), std::back_inserter(numbers));
        return numbers;
    }

    [[nodiscard]] Defines defines(const std::string& each_tap) const {
        return {{"WEIGHTED", output.has_alpha() && !is_nearest(method) ? "1" : "0"},
                {"RUN", std::to_string(run)},
                {"TAPS_X", varies(method) ? "taps_x" : std::to_string(taps_x)},
                {"TAPS_Y", varies(method) ? "taps_y" : std::to_string(taps_y)},
                {"EACH_TAP", each_tap}};
    }

    Format input;
    Format output;
    ResizeMethod method;
    int run;
    int taps_x;
    int taps_y;
};

constexpr const char* not_unrolled = "_Pragma(\"unroll 1\")";

/// Down to half the size, a tile's 63 steps, its taps and the rounding to quads fit this many pixels.
constexpr int narrow_span = 144;

/// The pixels of a row whose sums the threads of a tile share, within 32 KiB of local memory; 0 if they share none.
int shared_span(const Resampling& resampling) {
    const auto shrinks_within = [&](int factor) { return resampling.input.width <= factor * resampling.output.width; };
    if (resampling.run == 4 && shrinks_within(2)) return narrow_span;
    if (!is_wide(resampling.method)) return 0;
    if (shrinks_within(4)) return 2 * narrow_span;
    return shrinks_within(8) && resampling.output.channels < 4 ? 4 * narrow_span : 0;
}

void record_resampling(Recorder& recorder, const Resampling& resampling) {
    const Format& format = resampling.output;
    constexpr int tile_width = 64;
    const int span = shared_span(resampling);
    const bool shares = span > 0;
    const int tile_height = span > narrow_span ? 4 : shares ? 8 : 16;
    const bool is_gpu = recorder.device.info().is_gpu;
    const char* each_tap = varies(resampling.method) ? "_Pragma(\"unroll 2\")" : "UNROLL";
    Defines defines = resampling.defines(is_gpu ? each_tap : not_unrolled);
    defines.insert(defines.end(), {{"TILE_WIDTH", std::to_string(tile_width)},
                                   {"TILE_HEIGHT", std::to_string(tile_height)},
                                   {"SPAN", std::to_string(span)},
                                   {"EACH_ROW", is_gpu && (resampling.run <= 2 || shares) ? "UNROLL" : not_unrolled}});
    launch_on(
        recorder,
        {{geometry_unaligned_source, geometry_resampled_source, geometry_resize_source},
         format_defines(format, defines)},
        "resize", divide_up(format.width, tile_width) * divide_up(format.height, tile_height),
        {recorder.inputs[0], recorder.output},
        {resampling.input.height, format.width, format.height,
         recorder.constant(resampling.columns_size(), [resampling] { return resampling.columns(); }), resampling.taps_x,
         recorder.constant(resampling.rows_size(), [resampling] { return resampling.rows(); }), resampling.taps_y});
}

}  // namespace

Stage resize_stage(const Format& input, const Format& output, ResizeMethod method) {
    const double ratio_x = static_cast<double>(input.width) / output.width;
    const double ratio_y = static_cast<double>(input.height) / output.height;
    const bool by_area = method == ResizeMethod::area;
    const double taps_x = by_area ? std::ceil(ratio_x) : Axis::taps_of(method, input.width, output.width);
    const double taps_y = by_area ? std::ceil(ratio_y) : Axis::taps_of(method, input.height, output.height);
    const Resampling resampling(input, output, method);
    const auto needs = [=](const Region& region) {
        return Region::strip(input, Axis::positions_read(method, input.height, output.height, region.rows));
    };
    return {.shape = Shape::remap,
            .output = output,
            .arithmetic = is_nearest(method) ? 0 : 2 * (taps_y * std::min(ratio_x, taps_x) + taps_x) * output.channels,
            .body = geometry_resize_resized_source,
            .defines = resampling.defines(by_area || resampling.run > 2 ? not_unrolled : "UNROLL"),
            .remap = {.needs = needs,
                      .reads = static_cast<int>(std::min(taps_x * taps_y, 1e9)),
                      .integers = {input.height, output.width, output.height, resampling.taps_x, resampling.taps_y},
                      .table_size = resampling.table_size(),
                      .make_table = [resampling] { return resampling.table(); },
                      .make_rows = [=] { return resize_on_cpu(input, output, method); },
                      .rows_bytes = resize_table_bytes(input, output, method)},
            .record = [resampling](Recorder& recorder) { record_resampling(recorder, resampling); }};
}

std::vector<Parameter> resampling_parameters() {
    return {choice_parameter(
                "method",
                "area is the exact mean of what a pixel covers, which OpenCV's is not if one side grows "
                "while the other shrinks. nearest goes by pixels' corners, and nearest_exact by their centres.",
                {method_names.begin(), method_names.end()}),
            {.name = "antialias",
             .kind = Kind::boolean,
             .help = "Makes linear, cubic and lanczos Pillow's filters, which take in every pixel when shrinking. "
                     "Unlike Pillow on 8 bits, it clips nothing between the two axes.",
             .default_value = false},
            {.name = "enlarge", .kind = Kind::boolean, .help = "Whether a side may grow.", .default_value = true}};
}

ResizeMethod method_of(const Arguments& arguments) {
    const auto method = parse_name<ResizeMethod>(arguments.text("method"), method_names, "method");
    if (!arguments.boolean("antialias")) return method;
    if (method == ResizeMethod::linear) return ResizeMethod::wide_linear;
    if (method == ResizeMethod::cubic) return ResizeMethod::wide_cubic;
    return method == ResizeMethod::lanczos ? ResizeMethod::wide_lanczos : method;
}

Format scaled(const Format& input, double scale_x, double scale_y) {
    const std::int64_t width = std::max(1LL, std::llround(input.width * scale_x));
    const std::int64_t height = std::max(1LL, std::llround(input.height * scale_y));
    check_size(width, height);
    return input.with_size(static_cast<int>(width), static_cast<int>(height));
}

Format fitted_within(const Format& input, double width, double height, bool enlarge) {
    const double scale = std::min(width / input.width, height / input.height);
    return enlarge || scale < 1 ? scaled(input, scale, scale) : input;
}

}  // namespace pixelbench::kernels
