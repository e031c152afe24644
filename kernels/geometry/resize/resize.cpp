#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "kernels/geometry/resampled.cl.hpp"
#include "kernels/geometry/resize/axis.hpp"
#include "kernels/geometry/resize/resize.cl.hpp"
#include "kernels/geometry/resize/resized.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

constexpr std::array<std::string_view, 5> method_names{"linear", "nearest", "cubic", "area", "lanczos"};
/// Taps along each axis; for `area`, the columns that a GPU thread reads at once.
constexpr std::array method_taps{2, 1, 4, 2, 8};

/// A resizing as a GPU does it.
struct Resampling {
    Resampling(const Format& from, const Format& to, ResizeMethod by)
        : input(from),
          output(to),
          method(by),
          run(std::min(method_taps.at(static_cast<int>(by)), 4)),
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
        const bool varies = method == ResizeMethod::area;
        return {{"WEIGHTED", output.has_alpha() && method != ResizeMethod::nearest ? "1" : "0"},
                {"RUN", std::to_string(run)},
                {"TAPS_X", varies ? "taps_x" : std::to_string(taps_x)},
                {"TAPS_Y", varies ? "taps_y" : std::to_string(taps_y)},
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

void record(Recorder& recorder, const Resampling& resampling) {
    const Format& format = resampling.output;
    constexpr int tile_width = 64;
    // Down to half the size, a tile's 63 steps, its taps and the rounding to quads fit this span.
    constexpr int span = 144;
    const bool shares = resampling.run == 4 && resampling.input.width <= 2 * format.width;
    const int tile_height = shares ? 8 : 16;
    const bool is_gpu = recorder.device.info().is_gpu;
    const char* each_tap = resampling.method == ResizeMethod::area ? "_Pragma(\"unroll 2\")" : "UNROLL";
    Defines defines = resampling.defines(is_gpu ? each_tap : not_unrolled);
    defines.insert(defines.end(), {{"TILE_WIDTH", std::to_string(tile_width)},
                                   {"TILE_HEIGHT", std::to_string(tile_height)},
                                   {"SPAN", std::to_string(shares ? span : 0)},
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

Stage resize_stage(const Format& input, const Format& output, ResizeMethod method) {
    const double ratio_x = static_cast<double>(input.width) / output.width;
    const double ratio_y = static_cast<double>(input.height) / output.height;
    const bool by_area = method == ResizeMethod::area;
    const double taps_x = by_area ? std::ceil(ratio_x) : method_taps.at(static_cast<int>(method));
    const double taps_y = by_area ? std::ceil(ratio_y) : taps_x;
    const Resampling resampling(input, output, method);
    const auto needs = [=](const Region& region) {
        return Region::strip(input, Axis::positions_read(method, input.height, output.height, region.rows));
    };
    return {.shape = Shape::remap,
            .output = output,
            .arithmetic = method == ResizeMethod::nearest
                              ? 0
                              : 2 * (taps_y * std::min(ratio_x, taps_x) + taps_x) * output.channels,
            .body = geometry_resize_resized_source,
            .defines = resampling.defines(by_area || resampling.run > 2 ? not_unrolled : "UNROLL"),
            .remap = {.needs = needs,
                      .reads = static_cast<int>(std::min(taps_x * taps_y, 1e9)),
                      .integers = {input.height, output.width, output.height, resampling.taps_x, resampling.taps_y},
                      .table_size = resampling.table_size(),
                      .make_table = [resampling] { return resampling.table(); },
                      .make_rows = [=] { return resize_on_cpu(input, output, method); }},
            .record = [resampling](Recorder& recorder) { record(recorder, resampling); }};
}

Format resized(const Format& input, const Arguments& arguments) {
    double scale_x = static_cast<double>(arguments.integer("width")) / input.width;
    double scale_y = static_cast<double>(arguments.integer("height")) / input.height;
    const double scale = arguments.number("scale");
    if ((scale > 0) == (scale_x > 0 || scale_y > 0))
        throw UsageError("give either a scale, or a width, a height or both");
    if (scale > 0) {
        scale_x = scale_y = scale;
    } else if (scale_x == 0 || scale_y == 0) {
        scale_x = scale_y = std::max(scale_x, scale_y);
    } else if (arguments.boolean("fit")) {
        scale_x = scale_y = std::min(scale_x, scale_y);
    }
    const std::int64_t width = std::max(1LL, std::llround(input.width * scale_x));
    const std::int64_t height = std::max(1LL, std::llround(input.height * scale_y));
    check_size(width, height);
    return input.with_size(static_cast<int>(width), static_cast<int>(height));
}

}  // namespace

Operation resize_operation() {
    return {.name = "resize",
            .family = "Geometry",
            .help = "Resamples to a new size, as OpenCV's resize.",
            .parameters = {pixels_parameter("width", "The new width; 0 keeps the proportions."),
                           pixels_parameter("height", "The new height; 0 keeps the proportions."),
                           {.name = "scale",
                            .help = "A factor in place of width and height, or 0.",
                            .default_value = 0.0,
                            .initial = 0.5,
                            .minimum = 0,
                            .maximum = 1000,
                            .slider = {{0, 4}}},
                           {.name = "fit",
                            .kind = Kind::boolean,
                            .help = "Keeps the proportions, within both width and height.",
                            .default_value = false},
                           choice_parameter("method", "Only area takes in every pixel when shrinking a lot.",
                                            {method_names.begin(), method_names.end()})},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const auto method = parse_name<ResizeMethod>(arguments.text("method"), method_names, "method");
                return {resize_stage(inputs[0], resized(inputs[0], arguments), method)};
            },
            .steps = [](const Arguments&, const Format& input, const Format& result) -> PixelSteps {
                return {1.0 * input.width / result.width, 0, 0, 1.0 * input.height / result.height};
            }};
}

}  // namespace pixelbench::kernels
