#include "kernels/geometry/moves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/device/cpu/parallel.hpp"
#include "kernels/geometry/pixel_size.hpp"
#include "kernels/geometry/shift.cl.hpp"
#include "kernels/geometry/swap_axes.cl.hpp"
#include "kernels/geometry/unaligned.cl.hpp"
#include "kernels/sdk/launches.hpp"

namespace pixelbench::kernels {
namespace {

/// Output pixel (x, y) is input pixel (left + x * step_x, top + y * step_y). A mirrored row lies within the image.
struct Shift {
    int left = 0;
    int top = 0;
    int step_x = 1;
    int step_y = 1;
    Border border = Border::replicate;
    /// The constant border's sample, repeated to fill a word.
    std::uint32_t fill = 0;
};

template <std::ptrdiff_t Size>
void mirror_row(const std::byte* from, std::byte* to, int width) {
    int x = 0;
    if constexpr (Size == 1) {
        for (; x + 8 <= width; x += 8) {
            std::uint64_t pixels = 0;
            std::memcpy(&pixels, from + width - 8 - x, 8);
            pixels = __builtin_bswap64(pixels);
            std::memcpy(to + x, &pixels, 8);
        }
    }
    // One move of a size that the processor has; the next pixel overwrites the excess.
#pragma GCC unroll 8
    for (; x < width - 1; ++x)
        std::memcpy(to + x * Size, from + (width - 1 - x) * Size, std::bit_ceil(std::size_t{Size}));
    if (x < width) std::memcpy(to + x * Size, from, Size);
}

template <std::ptrdiff_t Size>
void shift_rows(const View& input, const View& output, const Shift& shift, int begin, int end) {
    const int width = output.format.width;
    const std::array fill{shift.fill, shift.fill, shift.fill, shift.fill};
    for (int y = begin; y < end; ++y) {
        const int shown_y = resolve_border(shift.top + y * shift.step_y, input.format.height, shift.border);
        const std::byte* from = input.row(std::max(shown_y, 0));
        std::byte* to = output.row(y);
        if (shift.step_x < 0) {
            mirror_row<Size>(from, to, width);
            continue;
        }
        const int first = shown_y < 0 ? width : std::clamp(-shift.left, 0, width);
        const int last = std::clamp(input.format.width - shift.left, first, width);
        if (last > first) std::memcpy(to + first * Size, from + (shift.left + first) * Size, (last - first) * Size);
        for (const auto& [start, stop] : {std::pair(0, first), std::pair(last, width)}) {
            if (shift.border == Border::constant) {
                for (int x = start; x < stop; ++x) std::memcpy(to + x * Size, fill.data(), Size);
                continue;
            }
            for (int x = start; x < stop; ++x)
                std::memcpy(to + x * Size,
                            from + resolve_border(shift.left + x, input.format.width, shift.border) * Size, Size);
        }
    }
}

void record_shift(Recorder& recorder, const Shift& shift) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    const Format& format = output.format;
    if (!recorder.on_gpu()) {
        for_pixel_size(format, [&](auto size) {
            recorder.call([=] {
                parallel_ranges(output.format.height, row_grain(output.format),
                                [&](int begin, int end) { shift_rows<size>(input, output, shift, begin, end); });
            });
        });
        return;
    }
    const int run = static_cast<int>(std::bit_floor(16U / format.pixel_bytes()));
    const int rows = recorder.device.info().is_gpu ? 4 : 1;
    const Defines defines{
        {"RUN", std::to_string(run)}, {"ROWS", std::to_string(rows)}, {"MIRRORED", shift.step_x < 0 ? "1" : "0"}};
    launch_on(recorder, {{geometry_unaligned_source, geometry_shift_source}, format_defines(format, defines)}, "shift",
              divide_up(format.width, 32 * run) * divide_up(format.height, recorder.device.max_threads() / 32 * rows),
              {input, output},
              {input.format.width, input.format.height, format.width, format.height, shift.left, shift.top,
               shift.step_y, static_cast<int>(shift.border), static_cast<int>(shift.fill)});
}

Stage shift_stage(const Format& output, const Shift& shift) {
    return {.shape = Shape::whole, .output = output, .arithmetic = 0, .record = [shift](Recorder& recorder) {
                record_shift(recorder, shift);
            }};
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
    launch_on(recorder,
              {{geometry_unaligned_source, geometry_swap_axes_source},
               format_defines(format, {{"QUADS", std::to_string(quads)}})},
              "swap_axes", divide_up(format.width, 4 * quads) * divide_up(format.height, 4 * quads), {input, output},
              {format.width, format.height, orientation.mirror_x ? 1 : 0, orientation.mirror_y ? 1 : 0});
}

}  // namespace

Stage cut_stage(const Format& input, int left, int top, int width, int height, Border border, double fill) {
    check_size(width, height);
    auto word = std::bit_cast<std::uint32_t>(static_cast<float>(fill));
    if (input.type != PixelType::f32) {
        word = static_cast<std::uint32_t>(std::lround(std::clamp<double>(fill, 0, full_scale(input.type))));
        word *= input.type == PixelType::u8 ? 0x01010101 : 0x00010001;
    }
    return shift_stage(input.with_size(width, height), {.left = left, .top = top, .border = border, .fill = word});
}

Stage orient_stage(const Format& input, const Orientation& orientation) {
    if (!orientation.transposed) {
        return shift_stage(input,
                           {orientation.mirror_x ? input.width - 1 : 0, orientation.mirror_y ? input.height - 1 : 0,
                            orientation.mirror_x ? -1 : 1, orientation.mirror_y ? -1 : 1});
    }
    return {.shape = Shape::whole,
            .output = input.with_size(input.height, input.width),
            .arithmetic = 0,
            .record = [orientation](Recorder& recorder) { record_transposition(recorder, orientation); }};
}

}  // namespace pixelbench::kernels
