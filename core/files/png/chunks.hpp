// A PNG file's chunks, for all that libvips passes over.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files/decoder.hpp"

namespace pixelbench {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct Chunk {
    std::string type;
    /// Of its content.
    std::size_t position = 0;
    std::size_t size = 0;
};

/// As far as they are whole.
std::vector<Chunk> chunks_of(const Input& input);

/// With its length and checksum.
std::string make_chunk(std::string_view type, std::string_view content);

/// The resolution is that of the stored image.
ImageMetadata png_metadata(const Input& input, const std::vector<Chunk>& chunks);

/// The frames of an APNG, as they are shown. Null if it has none.
std::unique_ptr<Decoder> apng_frames(const Input& input, const std::vector<Chunk>& chunks);

}  // namespace pixelbench
