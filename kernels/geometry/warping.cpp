#include "kernels/geometry/warping.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/geometry/resampled.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/geometry/warp_tiles.hpp"
#include "kernels/geometry/warping.cl.hpp"
#include "kernels/sdk/launches.hpp"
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

void record(Recorder& recorder, const Homography& backward, int taps, Border border) {
    WarpTiles tiles{recorder.inputs[0], recorder.output, border, taps, backward[6] != 0 || backward[7] != 0};
    for (int tile = 0; tile < tiles.count(); ++tile) {
        const int x = tile % tiles.across() * WarpTiles::side + half_tile;
        const int y = tile / tiles.across() * WarpTiles::side + half_tile;
        add_map(backward, x, y, tiles.maps);
        tiles.maps.push_back(sees_no_border(backward, x, y, tiles.input.format) ? 1 : 0);
    }
    if (!recorder.on_gpu()) {
        recorder.call([tiles] { warp_on_cpu(tiles); });
        return;
    }
    const Format& input = tiles.input.format;
    const Format& output = tiles.output.format;
    const Defines defines{{"TILE_WIDTH", std::to_string(WarpTiles::side)},
                          {"TILE_HEIGHT", std::to_string(WarpTiles::side)},
                          {"WEIGHTED", input.has_alpha() && taps > 1 ? "1" : "0"},
                          {"TAPS", std::to_string(taps)},
                          {"EACH_ROW", recorder.device.info().is_gpu && taps < 4 ? "UNROLL" : "_Pragma(\"unroll 1\")"},
                          {"PERSPECTIVE", tiles.perspective ? "1" : "0"}};
    launch_on(recorder,
              {{geometry_unaligned_source, geometry_resampled_source, geometry_warping_source},
               format_defines(input, defines)},
              "warp", tiles.count(), {tiles.input, tiles.output},
              {input.width, input.height, output.width, output.height, static_cast<int>(border),
               recorder.constant(tiles.maps)});
}

}  // namespace

std::vector<Parameter> warp_parameters(std::vector<Parameter> own) {
    own.push_back(choice_parameter("method", "How to interpolate between pixels.", {"linear", "nearest", "cubic"}));
    own.push_back(border_parameter(Border::constant));
    return own;
}

Stage warp_stage(const Format& output, const Homography& backward, const Arguments& arguments) {
    check_size(output.width, output.height);
    const std::string& method = arguments.text("method");
    const int taps = method == "nearest" ? 1 : method == "linear" ? 2 : 4;
    return {
        .shape = Shape::whole,
        .output = output,
        .arithmetic = 8 + 2.0 * (taps - 1) * (4 + (taps + 2) * output.channels),
        .record = [=, border = border_of(arguments)](Recorder& recorder) { record(recorder, backward, taps, border); }};
}

}  // namespace pixelbench::kernels
