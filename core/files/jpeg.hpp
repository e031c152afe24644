// JPEG through libjpeg-turbo, straight between a file's bytes and an image's rows.
#pragma once

#include <optional>

#include "core/files/image_file.hpp"

namespace pixelbench {

inline constexpr std::string_view jpeg_signature = "\xff\xd8\xff";

/// None for a file that is neither grey nor RGB, such as CMYK. Throws Error with the cause.
std::optional<ImageFile> decode_jpeg(std::string_view bytes, const ImageAllocator& allocate);

/// What read_image would give but the image. It reads no further than the header. Throws Error with the cause.
ImageFile jpeg_header(std::string_view bytes);

/// What one segment of a JPEG file holds.
inline constexpr std::size_t most_jpeg_segment_bytes = 65533;

/// What the segment that holds XMP starts with.
inline constexpr std::string_view jpeg_xmp_prefix{"http://ns.adobe.com/xap/1.0/\0", 29};

/// Its EXIF becomes upright, of this size, and without a thumbnail. What does not fit a segment is left out, with a
/// note.
ImageMetadata for_jpeg(const Format& format, ImageMetadata metadata, std::vector<std::string>& notes);

/// `image` is 8-bit grey or RGB. The metadata is written as it is. Throws Error with the cause.
std::string encode_jpeg(const Image& image, const ImageMetadata& metadata, const SaveOptions& options);

/// The same file, from the bytes that lie between its header and its end marker.
std::string wrap_jpeg(std::string_view stream, const Format& format, const ImageMetadata& metadata,
                      const SaveOptions& options);

}  // namespace pixelbench
