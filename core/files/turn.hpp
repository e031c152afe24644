// From the order in which a file stores its pixels to an upright image.
#pragma once

#include "core/files/image_file.hpp"
#include "core/image/orientation.hpp"

namespace pixelbench {

/// So many rows are best turned at a time.
inline constexpr int turned_band_rows = 32;

/// Puts the first `count` rows of `band`, which are the file's from `top` on, where `orientation` shows them.
void place_turned(const Image& band, int top, int count, Orientation orientation, const Image& upright);

/// Always a copy.
Image turned(const Image& stored, Orientation orientation, const ImageAllocator& allocate);

/// Makes the metadata true of the upright image. `exif` is the orientation, from 1 to 8.
void turn_metadata(ImageMetadata& metadata, int exif);

/// Gives the file, whose metadata is set, the image that `decode` makes with the allocator that it is handed.
void decode_upright(ImageFile& file, int exif, const ImageAllocator& allocate,
                    const std::function<Image(const ImageAllocator&)>& decode);

}  // namespace pixelbench
