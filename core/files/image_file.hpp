#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/image/image.hpp"

namespace pixelbench {

/// What a file holds beside its pixels and should hand on to the output.
struct ImageMetadata {
    std::string color_profile;
    std::string exif;
};

struct ImageFile {
    /// Upright: the file's orientation is applied.
    Image image;
    ImageMetadata metadata;
    /// What the user should be told, such as that only page one was taken.
    std::vector<std::string> notes;
};

/// JPEG, PNG, TIFF, WebP, GIF or PNM, told by its content. Throws Error, naming the file and the cause.
ImageFile read_image(const std::filesystem::path& path);

/// As read_image, for a file's bytes; `origin` names it in messages.
ImageFile decode_image(std::string_view bytes, const std::string& origin);

/// The endings that write_image takes, in lower case, such as ".png".
std::vector<std::string> writable_endings();

/// The file's ending picks the format. The file appears whole or not at all.
/// Returns what the user should be told, such as that the samples were rescaled.
std::vector<std::string> write_image(const std::filesystem::path& path, const Image& image,
                                     const ImageMetadata& metadata = {});

/// The bytes that write_image would put in a file with this ending, such as ".png".
std::string encode_image(const Image& image, const std::string& ending);

}  // namespace pixelbench
