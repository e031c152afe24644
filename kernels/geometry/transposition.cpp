#include "kernels/geometry/transposition.hpp"

#include <bit>
#include <cstring>

#include "core/device/cpu/parallel.hpp"
#include "kernels/geometry/pixel_size.hpp"
#include "kernels/geometry/swap_axes.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/sdk/launches.hpp"

namespace pixelbench::kernels {
namespace {

Region source_of(const Region& region, const Format& input, const Orientation& orientation) {
    const auto mirrored = [](Range range, int size, bool mirror) {
        return mirror ? Range{size - range.end, size - range.begin} : range;
    };
    return {mirrored(region.columns, input.height, orientation.mirror_x),
            mirrored(region.rows, input.width, orientation.mirror_y)};
}

/// In pixels. Squares go through a buffer, since an image's rows may all fall into a few sets of the cache.
constexpr int square = 64;

template <std::ptrdiff_t Size>
void transpose_square(const View& input, const View& output, const Orientation& orientation, int left, int top) {
    const Format& format = output.format;
    const int columns = std::min(square, format.width - left);
    const int rows = std::min(square, format.height - top);
    constexpr std::size_t move = std::bit_ceil(std::size_t{Size});
    std::byte turned[square][square * Size + move];
    for (int x = 0; x < columns; ++x) {
        const std::byte* from = input.row(orientation.mirror_x ? format.width - 1 - left - x : left + x) + top * Size;
#pragma GCC unroll 8
        for (int y = 0; y < rows; ++y) std::memcpy(turned[y] + x * Size, from + y * Size, move);
    }
    for (int y = 0; y < rows; ++y)
        std::memcpy(output.row(orientation.mirror_y ? format.height - 1 - top - y : top + y) + left * Size, turned[y],
                    columns * Size);
}

void record_transposition(Recorder& recorder, const Orientation& orientation) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    const Format& format = output.format;
    if (!recorder.on_gpu()) {
        for_pixel_size(format, [&](auto size) {
            const int down = divide_up(format.height, square);
            recorder.call([=] {
                parallel_ranges(down * divide_up(output.format.width, square), 32, [&](int begin, int end) {
                    for (int i = begin; i < end; ++i)
                        transpose_square<size>(input, output, orientation, i / down * square, i % down * square);
                });
            });
        });
        return;
    }
    // Squares of at most 16 KiB.
    const int quads = format.pixel_bytes() == 1 ? 32 : format.pixel_bytes() <= 4 ? 16 : 8;
    const Region& part = recorder.part;
    const Region source = source_of(part, input.format, orientation);
    // The kernel reads whole quads of the buffer.
    const int skipped = (source.columns.begin - input.held.columns.begin) % 4;
    const int width = part.columns.count();
    const int height = part.rows.count() + skipped;
    launch_on(recorder,
              {{geometry_unaligned_source, geometry_swap_axes_source},
               format_defines(format, {{"QUADS", std::to_string(quads)}})},
              "swap_axes", divide_up(width, 4 * quads) * divide_up(height, 4 * quads), {input, output},
              {input.offset(source.columns.begin - skipped, source.rows.begin),
               output.offset(part.columns.begin, part.rows.begin), width, height, skipped, orientation.mirror_x ? 1 : 0,
               orientation.mirror_y ? 1 : 0});
}

}  // namespace

Stage transposition_stage(const Format& input, const Orientation& orientation) {
    return {.shape = Shape::remap,
            .output = input.with_size(input.height, input.width),
            .arithmetic = 0,
            .remap = {.needs = [=](const Region& region) { return source_of(region, input, orientation); }},
            .record = [orientation](Recorder& recorder) { record_transposition(recorder, orientation); }};
}

}  // namespace pixelbench::kernels
