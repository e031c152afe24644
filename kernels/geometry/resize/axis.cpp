#include "kernels/geometry/resize/axis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace pixelbench::kernels {
namespace {

/// The weights of the input positions from `first` on, which may lie outside the image.
struct Footprint {
    int first = 0;
    std::vector<double> weights;
};

double kernel_at(ResizeMethod method, double distance) {
    if (method == ResizeMethod::linear) return 1 - distance;
    if (method == ResizeMethod::cubic) {
        return distance < 1 ? (1.25 * distance - 2.25) * distance * distance + 1
                            : -0.75 * (distance - 1) * (distance - 2) * (distance - 2);
    }
    const double angle = std::numbers::pi * distance;
    if (distance == std::floor(distance)) return distance == 0 ? 1 : 0;
    return 4 * std::sin(angle) * std::sin(angle / 4) / (angle * angle);
}

int reach_of(ResizeMethod method) {
    return method == ResizeMethod::linear ? 1 : method == ResizeMethod::cubic ? 2 : 4;
}

/// Positions are whole numbers of 1 / `to` of an input pixel, so that no rounding decides which pixel is met.
Footprint footprint(ResizeMethod method, std::int64_t from, std::int64_t to, std::int64_t position) {
    const std::int64_t start = position * from;
    Footprint result{static_cast<int>(start / to)};
    if (method == ResizeMethod::nearest) return {result.first, {1}};
    if (method == ResizeMethod::area) {
        for (std::int64_t edge = result.first * to; edge < start + from; edge += to)
            result.weights.push_back(static_cast<double>(std::min(edge + to, start + from) - std::max(edge, start)));
        return result;
    }
    const double centre = static_cast<double>(2 * start + from - to) / static_cast<double>(2 * to);
    result.first = static_cast<int>(std::floor(centre)) + 1 - reach_of(method);
    for (int tap = 0; tap < 2 * reach_of(method); ++tap)
        result.weights.push_back(kernel_at(method, std::abs(result.first + tap - centre)));
    return result;
}

}  // namespace

Axis::Axis(ResizeMethod method, int from, int to, int run) : first(to) {
    if (method == ResizeMethod::area) {
        taps = (from + to - std::gcd(from, to) - 1) / to + 1;
    } else {
        taps = method == ResizeMethod::nearest ? 1 : 2 * reach_of(method);
    }
    taps = round_up(taps, run);
    weights.resize(first.size() * taps);
    for (int position = 0; position < to; ++position) {
        const Footprint own = footprint(method, from, to, position);
        const double total = std::accumulate(own.weights.begin(), own.weights.end(), 0.0);
        first[position] = std::max(std::min(own.first, from - taps), 0);
        // The edge pixel stands in for those beyond it.
        for (int tap = 0; tap < std::ssize(own.weights); ++tap) {
            const int place = std::clamp(own.first + tap, 0, from - 1) - first[position];
            weights[place * first.size() + position] += static_cast<float>(own.weights[tap] / total);
        }
    }
}

}  // namespace pixelbench::kernels
