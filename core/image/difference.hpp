#pragma once

#include <cstdint>

#include "core/image/image.hpp"

namespace pixelbench {

struct Difference {
    /// In the images' own range; infinite where only one of them is NaN or infinite.
    double largest = 0;
    std::int64_t differing_pixels = 0;
    double mean_square = 0;
};

/// The images must have the same format.
Difference difference(const Image& first, const Image& second);

}  // namespace pixelbench
