#include "core/image/tiled.hpp"

#include <algorithm>
#include <cstring>

namespace pixelbench {

Image tiled(const Image& image, int width, int height) {
    const Format& from = image.format();
    if (from.width == width && from.height == height) return image;
    check_size(width, height);
    Image result(from.with_size(width, height));
    const std::size_t row_bytes = result.format().row_bytes();
    for (int y = 0; y < height; ++y) {
        for (std::size_t offset = 0; offset < row_bytes; offset += from.row_bytes()) {
            std::memcpy(result.row(y) + offset, image.row(y % from.height),
                        std::min(from.row_bytes(), row_bytes - offset));
        }
    }
    return result;
}

}  // namespace pixelbench
