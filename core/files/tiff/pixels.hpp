#pragma once

#include "core/files/image_file.hpp"
#include "core/files/tiff/libtiff.hpp"

namespace pixelbench {

/// The page as it is stored, in grey or RGB with straight alpha. Adds to the file's notes, and clears its profile if
/// that no longer applies. Throws Error or VError.
Image tiff_pixels(Tiff& tiff, ImageFile& file, const ImageAllocator& allocate);

}  // namespace pixelbench
