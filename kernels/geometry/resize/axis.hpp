#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/device/memory.hpp"
#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// The wide ones are Pillow's filters: they stretch as the image shrinks, and take nothing from beyond its edge.
enum class ResizeMethod { linear, nearest, cubic, area, lanczos, nearest_exact, wide_linear, wide_cubic, wide_lanczos };

constexpr bool is_nearest(ResizeMethod method) {
    return method == ResizeMethod::nearest || method == ResizeMethod::nearest_exact;
}

constexpr bool is_wide(ResizeMethod method) {
    return method >= ResizeMethod::wide_linear;
}

/// How each output position along one axis is made of `taps` neighbouring input positions.
struct Axis {
    /// `taps` becomes a multiple of `run`. Taps without weight may lie beyond the input, but within its padding to 16.
    Axis(ResizeMethod method, int from, int to, int run = 1);

    /// What such an axis has, without making it.
    static int taps_of(ResizeMethod method, int from, int to, int run = 1);
    static Range positions_read(ResizeMethod method, int from, int to, Range positions);

    [[nodiscard]] float weight(int position, int tap) const { return weights[tap * first.size() + position]; }

    int taps = 0;
    std::vector<int> first;
    /// Tap by tap.
    std::vector<float> weights;
};

/// What does the work on the CPU, with the sums of resize.cl.
RemapRows resize_on_cpu(const Format& input, const Format& output, ResizeMethod method);
/// The most that its tables take.
std::size_t resize_table_bytes(const Format& input, const Format& output, ResizeMethod method);

}  // namespace pixelbench::kernels
