#include "core/image/difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace pixelbench {

Difference difference(const Image& first, const Image& second) {
    const Format& format = first.format();
    Difference result;
    for (int y = 0; y < format.height; ++y) {
        if (std::memcmp(first.row(y), second.row(y), format.row_bytes()) == 0) continue;
        for (int x = 0; x < format.width; ++x) {
            bool differs = false;
            for (int channel = 0; channel < format.channels; ++channel) {
                const double one = first.at(x, y, channel);
                const double other = second.at(x, y, channel);
                if (one == other || (std::isnan(one) && std::isnan(other))) continue;
                const double distance = std::isnan(one - other) ? INFINITY : std::abs(one - other);
                result.largest = std::max(result.largest, distance);
                result.mean_square += distance * distance;
                differs = true;
            }
            result.differing_pixels += differs ? 1 : 0;
        }
    }
    result.mean_square /= static_cast<double>(format.pixels()) * format.channels;
    return result;
}

}  // namespace pixelbench
