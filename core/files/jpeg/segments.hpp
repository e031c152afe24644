// What a JPEG file holds beside its pixels.
#pragma once

#include <string_view>
#include <vector>

#include "core/files/jpeg/libjpeg.hpp"
#include "core/files/metadata.hpp"

namespace pixelbench {

/// After the header was read, with APP1, APP2, APP13 and COM saved. The resolution is that of the stored image.
ImageMetadata metadata_of(const jpeg_decompress_struct& codec);

struct AppendedImage {
    /// From where the index says that it starts, which may be untrue.
    std::string_view bytes;
    /// Whether the file says that it is one more view, as in a stereo pair. A gain map is of no stated kind.
    bool is_frame = false;
};

/// Those that the file's multi-picture index lists after the first, less thumbnails.
std::vector<AppendedImage> appended_images(const jpeg_decompress_struct& codec, std::string_view file);

/// Made beforehand, since nothing that has a destructor may live among the calls to libjpeg.
class JpegSegments {
public:
    /// The metadata must outlive it.
    explicit JpegSegments(const ImageMetadata& metadata);

    [[nodiscard]] std::size_t bytes() const;
    /// Starts the compression, and writes them.
    void start_file(jpeg_compress_struct& codec) const;

private:
    const ImageMetadata& metadata_;
    /// Unknown unless JFIF's whole numbers can say it.
    Resolution density_;
    std::string own_exif_;
    std::string xmp_;
};

}  // namespace pixelbench
