#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "kernels/color/curves/curves.cl.hpp"
#include "kernels/color/tone.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/curves/curves.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// The twin of curves.cl. It tries each piece, which for the usual few is cheaper than gathering the right one.
void curves_of_floats(const RowCall& call, unsigned curved) {
    const float* table = call.table;
    const float* end = &call.stage->table.back();
    const int count = call.count;
    for (int channel = 0; channel < call.input.channels; ++channel) {
        const float* from = call.plane(0, channel);
        float* to = call.output_plane(channel);
        if ((curved >> channel & 1U) == 0) {
            std::copy_n(from, count, to);
            continue;
        }
        for (int x = 0; x < count; x += lanes) {
            Floats level = load(from + x);
            level = hn::IfThenElse(level > splat(*end), splat(*end), level);
            level = hn::IfThenElse(level < splat(*table), splat(*table), level);
            Floats result = level;
            for (const float* piece = table; piece < end; piece += 5) {
                const Floats along = level - splat(piece[0]);
                const Floats bend = (splat(piece[4]) * along + splat(piece[3])) * along + splat(piece[2]);
                result = hn::IfThenElse(level >= splat(piece[0]), bend * along + splat(piece[1]), result);
            }
            hn::StoreU(result, floats, to + x);
        }
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(curves_of_floats);

namespace {

/// At an end, from the widths and the slopes of the two nearest chords.
double end_slope(double width, double next_width, double chord, double next_chord) {
    const double slope = ((2 * width + next_width) * chord - width * next_chord) / (width + next_width);
    return std::clamp(slope, std::min(0.0, 3 * chord), std::max(0.0, 3 * chord));
}

/// At each point, such that no piece overshoots: Fritsch and Butland's weighted harmonic mean of the chords.
std::vector<double> slopes_of(const std::vector<double>& widths, const std::vector<double>& chords) {
    const std::size_t last = chords.size() - 1;
    std::vector slopes{end_slope(widths[0], widths[1], chords[0], chords[1])};
    for (std::size_t i = 0; i < last; ++i) {
        const double before = widths[i] + 2 * widths[i + 1];
        const double after = 2 * widths[i] + widths[i + 1];
        slopes.push_back(chords[i] * chords[i + 1] > 0 ? (before + after) / (before / chords[i] + after / chords[i + 1])
                                                       : 0);
    }
    slopes.push_back(end_slope(widths[last], widths[last - 1], chords[last], chords[last - 1]));
    return slopes;
}

/// Laid out as curves.cl reads them.
std::vector<double> cubics_through(const Matrix& points, bool smooth) {
    std::vector<double> widths;
    std::vector<double> chords;
    for (int row = 1; row < points.rows; ++row) {
        widths.push_back(points.at(row, 0) - points.at(row - 1, 0));
        if (widths.back() < 1e-6)
            throw UsageError(
                fmt::format("the points' inputs must rise by 1e-6 at least, and that of row {} does not", row + 1));
        chords.push_back((points.at(row, 1) - points.at(row - 1, 1)) / widths.back());
    }
    const bool bends = smooth && points.rows > 2;
    const std::vector<double> slopes = bends ? slopes_of(widths, chords) : std::vector<double>();
    std::vector<double> cubics;
    for (int i = 0; i + 1 < points.rows; ++i) {
        const double first = bends ? slopes[i] : chords[i];
        const double excess = (first + (bends ? slopes[i + 1] : first) - 2 * chords[i]) / widths[i];
        cubics.insert(cubics.end(), {points.at(i, 0), points.at(i, 1), first, (chords[i] - first) / widths[i] - excess,
                                     excess / widths[i]});
    }
    cubics.push_back(points.at(points.rows - 1, 0));
    return cubics;
}

double curve_at(const std::vector<double>& cubics, double level) {
    level = std::clamp(level, cubics.front(), cubics.back());
    std::size_t first = 0;
    for (std::size_t next = 5; next + 1 < cubics.size(); next += 5) first += level >= cubics[next] ? 5 : 0;
    const double along = level - cubics[first];
    return ((cubics[first + 4] * along + cubics[first + 3]) * along + cubics[first + 2]) * along + cubics[first + 1];
}

Stage float_stage(const Format& input, const std::vector<double>& cubics, unsigned curved) {
    return {.output = input,
            .arithmetic = 9.0 * std::popcount(curved),
            .cpu_arithmetic = 8.0 * std::popcount(curved) * static_cast<int>(cubics.size() / 5),
            .table = {cubics.begin(), cubics.end()},
            .body = color_curves_source,
            .defines = {{"PIECES", std::to_string(cubics.size() / 5)}, {"CURVED", std::to_string(curved)}},
            .row = [curved](const RowCall& call) { HWY_DYNAMIC_DISPATCH(curves_of_floats)(call, curved); }};
}

std::vector<Stage> lower_curves(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const Matrix& points = arguments.matrix("points");
    if (points.columns != 2) throw UsageError("each point has an input and an output, as in 0,0;0.5,0.6;1,1");
    const std::string& channel = arguments.text("channel");
    const bool all = channel == "all";
    if (!all && input.channels < 3) throw UsageError(fmt::format("a {} image has no {}", layout_of(input), channel));
    const unsigned curved = all ? (1U << input.color_channels()) - 1 : 1U << std::string_view("rgb").find(channel[0]);
    const std::vector<double> cubics = cubics_through(points, arguments.text("method") == "smooth");
    if (input.type == PixelType::f32) return {float_stage(input, cubics, curved)};
    if (cubics.back() > 1) {
        throw UsageError(fmt::format(
            "the points are shares of white, from 0 to 1, and one lies at {}; write 128 as 128/255", cubics.back()));
    }
    const double top = full_scale(input.type);
    std::vector<float> table;
    for (int color = 0; color < (all ? 1 : input.color_channels()); ++color) {
        for (int level = 0; level <= top; ++level) {
            const double result = (curved >> color & 1U) != 0 ? top * curve_at(cubics, level / top) : level;
            table.push_back(static_cast<float>(nearest_level(result, top)));
        }
    }
    return {table_stage(input, std::move(table), input.type)};
}

}  // namespace

Operation curves_operation() {
    return {
        .name = "curves",
        .family = "Colour",
        .help = "Maps the colour samples along a curve through some points, and level beyond the first and the last.",
        .parameters = {{.name = "points",
                        .kind = Kind::matrix,
                        .help = "A row for each: its input and its output, as shares of white. The inputs must rise.",
                        .default_value = std::string("identity"),
                        .initial = std::string("contrast"),
                        .minimum = 2,
                        .maximum = 32,
                        .presets = {{"identity", parse_matrix("0,0;1,1")},
                                    {"contrast", parse_matrix("0,0;0.25,0.17;0.75,0.83;1,1")},
                                    {"lighter", parse_matrix("0,0;0.4,0.55;1,1")},
                                    {"darker", parse_matrix("0,0;0.55,0.4;1,1")},
                                    {"solarize", parse_matrix("0,0;0.5,1;1,0")}}},
                       choice_parameter("method",
                                        "smooth is a cubic that never overshoots, as SciPy's PchipInterpolator.",
                                        {"smooth", "linear"}),
                       choice_parameter("channel", "The one to change.", {"all", "red", "green", "blue"})},
        .lower = lower_curves};
}

}  // namespace pixelbench::kernels
#endif
