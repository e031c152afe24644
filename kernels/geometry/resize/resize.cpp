#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "kernels/geometry/resampled.cl.hpp"
#include "kernels/geometry/resize/axis.hpp"
#include "kernels/geometry/resize/resize.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

constexpr std::array<std::string_view, 5> method_names{"linear", "nearest", "cubic", "area", "lanczos"};
/// Taps along each axis; for `area`, the columns that a GPU thread reads at once.
constexpr std::array method_taps{2, 1, 4, 2, 8};

const Buffer* table_of(Recorder& recorder, const Axis& axis) {
    std::vector<float> numbers(axis.first.begin(), axis.first.end());
    numbers.insert(numbers.end(), axis.weights.begin(), axis.weights.end());
    return recorder.constant(numbers);
}

void record(Recorder& recorder, ResizeMethod method) {
    const View& input = recorder.inputs[0];
    const Format& format = recorder.output.format;
    if (!recorder.on_gpu()) {
        recorder.call(resize_on_cpu(input, recorder.output, method));
        return;
    }
    constexpr int tile_width = 64;

    const int taps = method_taps.at(static_cast<int>(method));
    const int run = std::min(taps, 4);
    const Axis columns(method, input.format.width, format.width, run);
    const Axis rows(method, input.format.height, format.height);
    // Down to half the size, a tile's 63 steps, its taps and the rounding to quads fit this span.
    constexpr int span = 144;
    const bool shares = run == 4 && input.format.width <= 2 * format.width;
    const int tile_height = shares ? 8 : 16;
    const bool varies = method == ResizeMethod::area;
    const bool is_gpu = recorder.device.info().is_gpu;
    const Defines defines{{"TILE_WIDTH", std::to_string(tile_width)},
                          {"TILE_HEIGHT", std::to_string(tile_height)},
                          {"WEIGHTED", format.has_alpha() && method != ResizeMethod::nearest ? "1" : "0"},
                          {"SPAN", std::to_string(shares ? span : 0)},
                          {"RUN", std::to_string(run)},
                          {"TAPS_X", varies ? "taps_x" : std::to_string(taps)},
                          {"TAPS_Y", varies ? "taps_y" : std::to_string(taps)},
                          {"EACH_ROW", is_gpu && (taps <= 2 || shares) ? "UNROLL" : "_Pragma(\"unroll 1\")"},
                          {"EACH_TAP", !is_gpu  ? "_Pragma(\"unroll 1\")"
                                       : varies ? "_Pragma(\"unroll 2\")"
                                                : "UNROLL"}};
    launch_on(recorder,
              {{geometry_unaligned_source, geometry_resampled_source, geometry_resize_source},
               format_defines(format, defines)},
              "resize", divide_up(format.width, tile_width) * divide_up(format.height, tile_height),
              {input, recorder.output},
              {input.format.height, format.width, format.height, table_of(recorder, columns), columns.taps,
               table_of(recorder, rows), rows.taps});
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
                const Format output = resized(inputs[0], arguments);
                const double ratio_x = static_cast<double>(inputs[0].width) / output.width;
                const double ratio_y = static_cast<double>(inputs[0].height) / output.height;
                const bool by_area = method == ResizeMethod::area;
                const double taps_x = by_area ? std::ceil(ratio_x) : method_taps.at(static_cast<int>(method));
                const double taps_y = by_area ? std::ceil(ratio_y) : taps_x;
                return {{.shape = Shape::whole,
                         .output = output,
                         .arithmetic = method == ResizeMethod::nearest
                                           ? 0
                                           : 2 * (taps_y * std::min(ratio_x, taps_x) + taps_x) * output.channels,
                         .record = [method](Recorder& recorder) { record(recorder, method); }}};
            }};
}

}  // namespace pixelbench::kernels
