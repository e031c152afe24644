#pragma once

#include <string>
#include <string_view>

namespace pixelbench {

// libvips neither reads nor writes a TIFF file's EXIF. An EXIF block is itself a TIFF file without pixels, so these
// copy directories from one to the other. Fields that hold positions, such as the maker's note, are left out, and so is
// a field that is damaged.

/// The EXIF block of a TIFF file, as a JPEG holds it; empty if there is none, and for BigTIFF.
std::string exif_of_tiff(std::string_view file);

/// From 1, for upright, to 8; 1 where an EXIF block does not say.
int orientation_of(std::string_view exif);

/// Returns false, and changes nothing, unless `file` is a little-endian TIFF file other than BigTIFF.
bool add_exif_to_tiff(std::string& file, std::string_view exif);

}  // namespace pixelbench
