#pragma once

#include "core/image/image.hpp"

namespace pixelbench {

/// The image cut or repeated to a size. Unlike resampling, that keeps its detail, on which some operations' time
/// depends.
Image tiled(const Image& image, int width, int height);

}  // namespace pixelbench
