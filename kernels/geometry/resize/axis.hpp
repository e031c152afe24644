#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/device/memory.hpp"

namespace pixelbench::kernels {

enum class ResizeMethod { linear, nearest, cubic, area, lanczos };

/// How each output position along one axis is made of `taps` neighbouring input positions.
struct Axis {
    /// `taps` becomes a multiple of `run`. Taps without weight may lie beyond the input, but within its padding to 16.
    Axis(ResizeMethod method, int from, int to, int run = 1);

    [[nodiscard]] float weight(int position, int tap) const { return weights[tap * first.size() + position]; }

    int taps = 0;
    std::vector<int> first;
    /// Tap by tap.
    std::vector<float> weights;
};

/// What does the work on the CPU, with the sums of resize.cl.
std::function<void()> resize_on_cpu(const View& input, const View& output, ResizeMethod method);

}  // namespace pixelbench::kernels
