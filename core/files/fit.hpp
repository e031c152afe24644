#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/image/image.hpp"

namespace pixelbench {

/// What a file format can hold.
struct Capacity {
    /// As "JPEG".
    std::string_view name;
    PixelType deepest = PixelType::u8;
    bool alpha = false;
    int longest_side = max_side;
};

/// The image as that format can hold it: rescaled as `convert` does, and laid on white if alpha must go.
/// Each change adds a note. Throws Error if the image is too large.
Image fit_image(const Image& image, const Capacity& capacity, std::vector<std::string>& notes);

}  // namespace pixelbench
