#include "kernels/geometry/mapping.hpp"

#include <bit>
#include <cstring>

#include "kernels/geometry/mapping.cl.hpp"
#include "kernels/geometry/warp_tiles.hpp"
#include "kernels/geometry/warping.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

constexpr int side = WarpTiles::side;

/// The twin of offset_by in mapping.cl. The lens is a copy, so that the compiler may use vectors.
void offsets_by(const Lens lens, int left, int y, float* __restrict xs, float* __restrict ys) {
    const float v = (static_cast<float>(y) - lens.centre_y) * (1 / lens.focal_y);
    for (int i = 0; i < side; ++i) {
        const float u = (static_cast<float>(left + i) - lens.centre_x) * (1 / lens.focal_x);
        const float square = u * u + v * v;
        const float above = ((lens.k3 * square + lens.k2) * square + lens.k1) * square;
        const float below = ((lens.k6 * square + lens.k5) * square + lens.k4) * square;
        const float gain = (above - below) / (1 + below) + 2 * (lens.p1 * v + lens.p2 * u);
        xs[i] = (u * gain + lens.p2 * square) * lens.focal_x;
        ys[i] = (v * gain + lens.p1 * square) * lens.focal_y;
    }
}

void read_positions(const View& first, const View& last, int left, int y, float* __restrict xs, float* __restrict ys) {
    y = std::min(y, first.format.height - 1);
    const int channels = first.format.channels;
    const float* from_x = first.row<float>(y) + left * channels;
    const float* from_y = last.row<float>(y) + left * channels;
    // Rows are padded to 16 pixels.
    for (int start = 0; start < side; start += 16) {
        const int from = left + start < first.format.width ? start * channels : 0;
        __builtin_prefetch(from_x + from + 2 * side * channels);
        __builtin_prefetch(from_y + from + 2 * side * channels + 16 * (channels - 1));
        if (channels == 1) {
            std::memcpy(xs + start, from_x + from, 16 * sizeof(float));
            std::memcpy(ys + start, from_y + from, 16 * sizeof(float));
            continue;
        }
        const float* pairs = from_x + from;
        for (std::ptrdiff_t i = 0; i < 16; ++i) {
            xs[start + i] = pairs[2 * i];
            ys[start + i] = pairs[2 * i + 1];
        }
    }
}

/// The lens counts where there is no map among the inputs.
void record_mapping(Recorder& recorder, WarpTiles tiles, const Lens& lens) {
    tiles.input = recorder.inputs[0];
    tiles.output = recorder.output;
    const std::size_t maps = recorder.inputs.size() - 1;
    const View first = recorder.inputs[std::min<std::size_t>(maps, 1)];
    const View last = recorder.inputs.back();
    if (!recorder.on_gpu()) {
        tiles.positions = [=](int left, int y, float* xs, float* ys) {
            maps == 0 ? offsets_by(lens, left, y, xs, ys) : read_positions(first, last, left, y, xs, ys);
        };
        recorder.call([tiles] { warp_on_cpu(tiles); });
        return;
    }
    const auto numbers = std::bit_cast<std::array<float, 12>>(lens);
    const Format& input = tiles.input.format;
    const Format& output = tiles.output.format;
    launch_on(recorder,
              interpolating_kernel(input, tiles.taps, geometry_mapping_source, {{"MAPS", std::to_string(maps)}}),
              "map_pixels", tiles.count(), {tiles.input, tiles.output, first},
              {last.buffer, recorder.constant({numbers.begin(), numbers.end()}), input.width, input.height,
               output.width, output.height, static_cast<int>(tiles.border), tiles.relative ? 1 : 0});
}

Stage stage_for(const Format& output, bool relative, const Lens& lens, const Arguments& arguments) {
    const WarpTiles tiles{.border = border_of(arguments), .taps = taps_of(arguments), .relative = relative};
    return {.shape = Shape::whole,
            .output = output,
            .arithmetic = interpolation_arithmetic(output, tiles.taps),
            .record = [=](Recorder& recorder) { record_mapping(recorder, tiles, lens); }};
}

}  // namespace

Stage mapping_stage(const Format& input, const Format& map, bool relative, const Arguments& arguments) {
    return stage_for(input.with_size(map.width, map.height), relative, {}, arguments);
}

Stage undistorting_stage(const Format& input, const Lens& lens, const Arguments& arguments) {
    Stage stage = stage_for(input, true, lens, arguments);
    stage.arithmetic += 28;
    return stage;
}

}  // namespace pixelbench::kernels
