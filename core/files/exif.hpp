#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/files/metadata.hpp"

namespace pixelbench {

// An EXIF block is a TIFF file without pixels, so these copy directories from one to the other. Fields that hold
// positions, such as the maker's note, are left out, and so is a field that is damaged.

/// A JPEG holds the block after this; PNG and WebP hold it bare. Either form will do here.
inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// The EXIF block of a TIFF file, as a JPEG holds it; empty if there is none, and for BigTIFF.
std::string exif_of_tiff(std::string_view file);

/// What a little-endian TIFF file other than BigTIFF needs in order to hold a block. The maps are by tag.
struct ExifForTiff {
    /// To follow the file's header.
    std::string directories;
    std::map<int, std::uint64_t> positions;
    std::map<int, std::string> texts;
};

ExifForTiff exif_for_tiff(std::string_view exif);

/// Whether it says more than how the file is stored and what wrote it: a camera, a date, a place or an author.
bool tells_of_the_picture(std::string_view exif);

/// The value of a field of the first directory, with its numbers little-endian; empty if there is none.
std::string exif_field(std::string_view exif, int tag);

/// From 1, for upright, to 8; 1 where an EXIF block does not say.
int orientation_of(std::string_view exif);

/// Of the image as it is stored.
Resolution resolution_of(std::string_view exif);

/// EXIF must give a resolution, and 72 dpi is its word for none.
Resolution resolution_for_exif(const Resolution& resolution);

/// A positive number as a numerator and a denominator.
std::pair<std::uint32_t, std::uint32_t> exif_ratio(double value);

/// A block that says no more than this, which is in inches or centimetres.
std::string exif_of_resolution(const Resolution& resolution);

}  // namespace pixelbench
