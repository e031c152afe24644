#include "core/files/png/chunks.hpp"

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/files/bytes.hpp"
#include "core/files/color.hpp"
#include "core/files/encoder.hpp"
#include "core/files/exif.hpp"
#include "core/files/input.hpp"
#include "core/text.hpp"

namespace pixelbench {
namespace {

constexpr std::string_view xmp_keyword = "XML:com.adobe.xmp";
/// Before a chunk's content, and after it.
constexpr std::size_t head_bytes = 8;
constexpr std::size_t checksum_bytes = 4;

/// Empty if it is damaged, or longer than any metadata.
std::string inflated(std::string_view packed) {
    for (uLongf room = 1U << 16U; room <= 1U << 26U; room *= 4) {
        std::string text(room, '\0');
        uLongf length = room;
        const int status = uncompress(reinterpret_cast<Bytef*>(text.data()), &length,
                                      reinterpret_cast<const Bytef*>(packed.data()), packed.size());
        if (status != Z_BUF_ERROR) return text.substr(0, status == Z_OK ? length : 0);
    }
    return {};
}

std::string_view after_nul(std::string_view bytes) {
    return part_of(bytes, std::min(bytes.find('\0'), bytes.size()) + 1);
}

std::string text_of(std::string_view type, std::string_view content) {
    const std::string_view rest = after_nul(content);
    if (type == "tEXt") return std::string(rest);
    if (type == "zTXt") return inflated(part_of(rest, 1));
    const std::string_view text = after_nul(after_nul(part_of(rest, 2)));
    return rest.starts_with('\1') ? inflated(text) : std::string(text);
}

/// ImageMagick and exiv2 write a name, a length, and then the bytes in hexadecimal.
std::string raw_profile_of(std::string_view text) {
    std::vector<std::string_view> words = split(text, white_space);
    std::erase(words, "");
    std::string bytes;
    for (std::size_t word = 2; word < words.size(); ++word) {
        for (std::size_t digit = 0; digit + 1 < words[word].size(); digit += 2) {
            unsigned char byte = 0;
            std::from_chars(&words[word][digit], &words[word][digit] + 2, byte, 16);
            bytes += static_cast<char>(byte);
        }
    }
    return bytes;
}

void take_text(const std::string& type, const std::string& content, ImageMetadata& metadata) {
    const std::string_view keyword = std::string_view(content).substr(0, content.find('\0'));
    if (keyword == xmp_keyword) {
        metadata.xmp = text_of(type, content);
    } else if (keyword == "Raw profile type xmp") {
        metadata.xmp = raw_profile_of(text_of(type, content));
    } else if (keyword == "Raw profile type exif" || keyword == "Raw profile type APP1") {
        if (metadata.exif.empty()) metadata.exif = raw_profile_of(text_of(type, content));
    } else if (keyword != "Software" && !keyword.starts_with("date:") && !keyword.starts_with("exif:")) {
        // The others are about the old file, or repeat its EXIF.
        metadata.keepsakes.push_back({"text", "PNG", type + content});
    }
}

Resolution resolution_in(std::string_view content) {
    const auto x = static_cast<double>(big_endian_at(content, 0, 4));
    const auto y = static_cast<double>(big_endian_at(content, 4, 4));
    if (big_endian_at(content, 8, 1) == 1) return Resolution::from_pixels_per_metre(x, y);
    return x == y ? Resolution{} : Resolution{x, y};
}

/// Empty for what stands for sRGB.
std::string profile_of(std::string_view gamma_chunk, std::string_view primaries_chunk, bool gray) {
    constexpr double one = 100'000;
    const double inverse = static_cast<double>(big_endian_at(gamma_chunk, 0, 4)) / one;
    const double gamma = inverse == 0 || std::abs(inverse - 1 / 2.2) < 0.01 ? 0 : 1 / inverse;
    Primaries primaries = srgb_primaries;
    for (std::size_t index = 0; index < primaries.size() && !primaries_chunk.empty(); ++index)
        primaries[index] = static_cast<double>(big_endian_at(primaries_chunk, 4 * index, 4)) / one;
    const auto near = [](double first, double second) { return std::abs(first - second) < 0.002; };
    const bool is_srgb = gamma == 0 && (gray || std::ranges::equal(primaries, srgb_primaries, near));
    return is_srgb ? "" : make_profile(gray, gamma, primaries);
}

}  // namespace

std::vector<Chunk> chunks_of(const Input& input) {
    std::vector<Chunk> chunks;
    for (std::size_t position = png_signature.size(); chunks.empty() || chunks.back().type != "IEND";) {
        const std::string head = input.part(position, head_bytes);
        const std::size_t size = big_endian_at(head, 0, 4);
        const std::size_t end = position + head_bytes + size + checksum_bytes;
        if (end > input.size()) break;
        chunks.push_back({head.substr(4), position + head_bytes, size});
        position = end;
    }
    return chunks;
}

std::string make_chunk(std::string_view type, std::string_view content) {
    const std::string body = std::string(type).append(content);
    return big_endian(content.size(), 4) + body +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

ImageMetadata png_metadata(const Input& input, const std::vector<Chunk>& chunks) {
    ImageMetadata metadata;
    std::map<std::string, std::string> others;
    for (const auto& [type, position, size] : chunks) {
        if (type == "IDAT" || type == "fdAT") continue;
        std::string content = input.part(position, size);
        if (type == "tEXt" || type == "zTXt" || type == "iTXt") {
            take_text(type, content, metadata);
        } else {
            others.emplace(type, std::move(content));
        }
    }
    for (const std::string type : {"gAMA", "cHRM", "sRGB", "cICP"}) {
        if (others.contains(type))
            metadata.keepsakes.push_back({type == "cICP" ? "colour codes" : "", "PNG", type + others[type]});
    }
    if (others.contains("iCCP")) {
        metadata.color_profile = inflated(part_of(after_nul(others["iCCP"]), 1));
    } else if (!others.contains("sRGB")) {
        constexpr std::uint64_t has_color = 2;
        const bool gray = (big_endian_at(others["IHDR"], 9, 1) & has_color) == 0;
        metadata.color_profile = profile_of(others["gAMA"], others["cHRM"], gray);
        metadata.profile_is_derived = !metadata.color_profile.empty();
    }
    if (others.contains("eXIf")) metadata.exif = others["eXIf"];
    if (!metadata.exif.empty() && !metadata.exif.starts_with(exif_prefix)) metadata.exif.insert(0, exif_prefix);
    metadata.resolution = Resolution::more_telling(resolution_in(others["pHYs"]), resolution_of(metadata.exif));
    return metadata;
}

void complete_png(std::string& file, const ImageMetadata& metadata) {
    std::string added;
    if (const Resolution& given = metadata.resolution; given.is_known()) {
        const Resolution dots = given.unit.empty() ? given : given.per("m");
        added += make_chunk("pHYs", big_endian(std::llround(dots.x), 4) + big_endian(std::llround(dots.y), 4) +
                                        big_endian(given.unit.empty() ? 0 : 1, 1));
    }
    for (const Keepsake& keepsake : metadata.keepsakes)
        added += make_chunk(part_of(keepsake.bytes, 0, 4), part_of(keepsake.bytes, 4));
    if (!metadata.xmp.empty()) added += make_chunk("iTXt", std::string(xmp_keyword).append(5, '\0') + metadata.xmp);

    // libvips always writes a resolution. Ours takes its place, which is before the pixels.
    std::size_t position = png_signature.size();
    const auto is_at = [&](std::string_view type) { return part_of(file, position + 4, 4) == type; };
    const auto length = [&] { return head_bytes + big_endian_at(file, position, 4) + checksum_bytes; };
    while (position < file.size() && !is_at("pHYs") && !is_at("IDAT")) position += length();
    file.replace(position, is_at("pHYs") ? length() : 0, added);
}

}  // namespace pixelbench
