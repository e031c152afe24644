#include "kernels/geometry/warping.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/geometry/interpolated.cl.hpp"
#include "kernels/geometry/resampled.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/geometry/warp_tiles.hpp"
#include "kernels/geometry/warping.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

constexpr int half_tile = WarpTiles::side / 2;

/// Whether all taps of the tile whose centre is (x, y) lie well within the input. If its corners are on one side of the
/// horizon, its image is convex.
bool sees_no_border(const Homography& m, double x, double y, const Format& input) {
    constexpr int margin = 3;
    for (const int dy : {-half_tile, half_tile}) {
        for (const int dx : {-half_tile, half_tile}) {
            const auto at = [&](std::size_t row) {
                return m[3 * row] * (x + dx) + m[3 * row + 1] * (y + dy) + m[3 * row + 2];
            };
            const auto within = [&](std::size_t row, int size) {
                return at(row) / at(2) >= margin && at(row) / at(2) < size - 1 - margin;
            };
            const double depth_share = at(2) / (m[6] * x + m[7] * y + m[8]);
            // Far positions are rounded by more than the margin.
            const auto near = [&](std::size_t row) { return std::abs(at(row) / at(2)) < 1e5; };
            if (!(depth_share > 0.5 && depth_share < 2 && within(0, input.width) && within(1, input.height) &&
                  near(0) && near(1)))
                return false;
        }
    }
    return true;
}

/// The map of the tile whose centre is (x, y), scaled so that its divisor is about 1, and exactly 1 if it is affine.
void add_map(const Homography& m, double x, double y, std::vector<float>& maps) {
    const double depth = m[6] * x + m[7] * y + m[8];
    const double unit = std::copysign(std::max({std::abs(depth), std::abs(m[6]), std::abs(m[7])}), depth);
    const auto add = [&](double number) { maps.push_back(static_cast<float>(std::clamp(number / unit, -1e30, 1e30))); };
    std::array<double, 2> origin{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double* row = &m[3 * axis];
        const double centre = row[0] * x + row[1] * y + row[2];
        origin[axis] = std::clamp<double>(std::floor(centre / unit), -max_side, max_side);
        for (const double number :
             {row[0] - origin[axis] * m[6], row[1] - origin[axis] * m[7], centre - origin[axis] * depth})
            add(number);
    }
    for (const double number : {m[6], m[7], depth}) add(number);
    maps.insert(maps.end(), origin.begin(), origin.end());
}

std::vector<float> maps_of(const Homography& backward, const WarpTiles& tiles) {
    std::vector<float> maps;
    for (int tile = 0; tile < tiles.count(); ++tile) {
        const int x = tile % tiles.across() * WarpTiles::side + half_tile;
        const int y = tile / tiles.across() * WarpTiles::side + half_tile;
        add_map(backward, x, y, maps);
        maps.push_back(sees_no_border(backward, x, y, tiles.input.format) ? 1 : 0);
    }
    return maps;
}

/// What the whole tiles that cover `region` read. Near the horizon, or far outside, that may be anything.
Region source_of(const Homography& m, const Region& region, const Format& input, Border border) {
    std::array<double, 3> least{INFINITY, INFINITY, INFINITY};
    std::array<double, 3> most{-INFINITY, -INFINITY, -INFINITY};
    for (const int y : {region.rows.begin, round_up(region.rows.end, WarpTiles::side)}) {
        for (const int x : {region.columns.begin, round_up(region.columns.end, WarpTiles::side)}) {
            const auto at = [&](std::size_t row) { return m[3 * row] * x + m[3 * row + 1] * y + m[3 * row + 2]; };
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const double value = axis < 2 ? at(axis) / at(2) : at(2);
                least[axis] = std::min(least[axis], value);
                most[axis] = std::max(most[axis], value);
            }
        }
    }
    const double depth_share = least[2] / most[2];
    const bool is_far_from_horizon = depth_share > 1e-2 && depth_share < 1e2;
    if (!is_far_from_horizon || std::max({-least[0], -least[1], most[0], most[1]}) > max_side)
        return Region::whole(input);
    const auto shown = [&](std::size_t axis, int size) {
        // The taps, and the rounding of positions.
        const double margin = 4 + 1e-3 * (most[axis] - least[axis]);
        return resolve_border(
            Range{static_cast<int>(std::floor(least[axis] - margin)), static_cast<int>(std::ceil(most[axis] + margin))},
            size, border);
    };
    Region source{shown(1, input.height), shown(0, input.width)};
    // The kernel finds the words of a row by the pixels' positions in the whole image.
    source.columns.begin -= source.columns.begin % 16;
    return source;
}

void record_warping(Recorder& recorder, const Homography& backward, int taps, Border border) {
    static_assert(Recorder::tile_step % WarpTiles::side == 0);
    WarpTiles tiles{recorder.inputs[0], recorder.output, border, taps, backward[6] != 0 || backward[7] != 0};
    if (!recorder.on_gpu()) {
        tiles.maps = maps_of(backward, tiles);
        recorder.call([tiles] { warp_on_cpu(tiles); });
        return;
    }
    const auto [rows, columns] = recorder.part;
    const Buffer* maps = recorder.constant(static_cast<std::size_t>(tiles.count()) * WarpTiles::map_size,
                                           [=] { return maps_of(backward, tiles); });
    const Format& input = tiles.input.format;
    const bool is_whole = recorder.part == Region::whole(tiles.output.format) && tiles.input.offset(0, 0) == 0;
    const Defines defines{{"WHOLE", is_whole ? "1" : "0"},
                          {"EACH_ROW", recorder.device.info().is_gpu && taps < 4 ? "UNROLL" : "_Pragma(\"unroll 1\")"},
                          {"PERSPECTIVE", tiles.perspective ? "1" : "0"}};
    launch_on(recorder, interpolating_kernel(input, taps, geometry_warping_source, defines), "warp",
              divide_up(columns.count(), WarpTiles::side) * divide_up(rows.count(), WarpTiles::side),
              {tiles.input, tiles.output},
              {tiles.input.offset(0, 0), tiles.output.offset(columns.begin, rows.begin), input.width, input.height,
               columns.count(), rows.count(), static_cast<int>(border), maps,
               rows.begin / WarpTiles::side * tiles.across() + columns.begin / WarpTiles::side, tiles.across()});
}

}  // namespace

std::vector<Parameter> warp_parameters(std::vector<Parameter> own) {
    own.push_back(choice_parameter("method", "How to interpolate between pixels.", {"linear", "nearest", "cubic"}));
    own.push_back(border_parameter(Border::constant));
    return own;
}

int taps_of(const Arguments& arguments) {
    const std::string& method = arguments.text("method");
    return method == "nearest" ? 1 : method == "linear" ? 2 : 4;
}

double interpolation_arithmetic(const Format& format, int taps) {
    return 2.0 * (taps - 1) * (4 + (taps + 2) * format.channels);
}

ImageKernel interpolating_kernel(const Format& input, int taps, std::string_view source, Defines defines) {
    defines.insert(defines.end(), {{"TILE_WIDTH", std::to_string(WarpTiles::side)},
                                   {"TILE_HEIGHT", std::to_string(WarpTiles::side)},
                                   {"WEIGHTED", input.has_alpha() && taps > 1 ? "1" : "0"},
                                   {"TAPS", std::to_string(taps)}});
    return {{geometry_unaligned_source, geometry_resampled_source, geometry_interpolated_source, source},
            format_defines(input, defines)};
}

Stage warp_stage(const Format& input, const Format& output, const Homography& backward, const Arguments& arguments) {
    check_size(output.width, output.height);
    const int taps = taps_of(arguments);
    const Border border = border_of(arguments);
    return {.shape = Shape::remap,
            .output = output,
            .arithmetic = 8 + interpolation_arithmetic(output, taps),
            .remap = {.needs = [=](const Region& region) { return source_of(backward, region, input, border); }},
            .record = [=](Recorder& recorder) { record_warping(recorder, backward, taps, border); }};
}

}  // namespace pixelbench::kernels
