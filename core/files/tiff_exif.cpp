#include "core/files/tiff_exif.hpp"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

namespace pixelbench {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view exif_prefix = "Exif\0\0"sv;
constexpr std::string_view little_endian = "II*\0"sv;
constexpr std::string_view big_endian = "MM\0*"sv;
constexpr std::size_t entry_bytes = 12;
/// What a JPEG can hold, less room for the directories' own bytes and for the fields that libvips adds.
constexpr std::size_t most_exif_bytes = 60'000;

/// The fields of the first directory that are about the picture, rather than about how it is stored.
constexpr std::array descriptive_tags{TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,   TIFFTAG_MODEL,    TIFFTAG_SOFTWARE,
                                      TIFFTAG_DATETIME,         TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT};
constexpr std::array directory_tags{TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};
/// Positions in the old file, and the old image's size and coding.
constexpr std::array outdated_tags{EXIFTAG_MAKERNOTE, TIFFTAG_INTEROPERABILITYIFD, EXIFTAG_PIXELXDIMENSION,
                                   EXIFTAG_PIXELYDIMENSION, EXIFTAG_COMPONENTSCONFIGURATION};

struct Field {
    std::uint32_t type = 0;
    std::uint32_t count = 0;
    /// Little-endian.
    std::string value;
};

/// By tag.
using Directory = std::map<int, Field>;

std::string bytes_of(std::size_t number, int count) {
    std::string bytes;
    for (int byte = 0; byte < count; ++byte) bytes += static_cast<char>(number >> (8 * byte));
    return bytes;
}

/// 0 beyond the end.
std::uint32_t number_at(std::string_view bytes, std::size_t position, std::size_t count, bool reversed = false) {
    std::uint32_t number = 0;
    for (std::size_t byte = 0; byte < count && position + count <= bytes.size(); ++byte) {
        number = number << 8U | static_cast<unsigned char>(bytes[position + (reversed ? byte : count - 1 - byte)]);
    }
    return number;
}

/// Fields are left out once their values exceed `budget` bytes, which is counted down.
Directory read_directory(std::string_view file, std::size_t start, std::size_t& budget, const auto& is_wanted) {
    // By TIFFDataType. A rational is two numbers.
    constexpr std::array<std::size_t, 14> number_bytes{0, 1, 1, 2, 4, 4, 1, 1, 2, 4, 4, 4, 8, 4};
    const bool reversed = file.starts_with(big_endian);
    const auto number = [&](std::size_t position, int count) { return number_at(file, position, count, reversed); };
    Directory directory;
    for (std::size_t index = 0; start > 0 && index < number(start, 2); ++index) {
        const std::size_t entry = start + 2 + index * entry_bytes;
        const auto tag = static_cast<int>(number(entry, 2));
        Field field{number(entry + 2, 2), number(entry + 4, 4)};
        const std::size_t width = field.type < number_bytes.size() ? number_bytes[field.type] : 0;
        const std::size_t size =
            width * field.count * (field.type == TIFF_RATIONAL || field.type == TIFF_SRATIONAL ? 2 : 1);
        const std::size_t position = size <= 4 ? entry + 8 : number(entry + 8, 4);
        if (!is_wanted(tag) || size == 0 || position + size > file.size() || size + entry_bytes > budget) continue;
        budget -= size + entry_bytes;
        field.value = file.substr(position, size);
        for (auto at = field.value.begin(); reversed && at != field.value.end(); at += width)
            std::reverse(at, at + width);
        directory[tag] = std::move(field);
    }
    return directory;
}

/// Returns where it starts, as a field's value.
std::string append_directory(std::string& file, const Directory& directory) {
    const auto next_even_position = [&] {
        file.resize(file.size() + file.size() % 2);
        return bytes_of(file.size(), 4);
    };
    std::string entries = bytes_of(directory.size(), 2);
    for (const auto& [tag, field] : directory) {
        const bool apart = field.value.size() > 4;
        entries += bytes_of(tag, 2) + bytes_of(field.type, 2) + bytes_of(field.count, 4);
        entries += apart ? next_even_position() : field.value + std::string(4 - field.value.size(), '\0');
        if (apart) file += field.value;
    }
    std::string start = next_even_position();
    file += entries + bytes_of(0, 4);
    return start;
}

/// Gives the first directory of `to` the EXIF of `from`, less the field `skipped`. Returns whether there was any.
bool graft(std::string_view from, std::string& to, int skipped = -1) {
    if (!from.starts_with(little_endian) && !from.starts_with(big_endian)) return false;
    const auto among = [](const auto& tags, int tag) { return std::ranges::count(tags, tag) > 0; };
    std::size_t budget = most_exif_bytes;
    Directory added = read_directory(from, number_at(from, 4, 4, from.starts_with(big_endian)), budget, [&](int tag) {
        return tag != skipped && (among(descriptive_tags, tag) || among(directory_tags, tag));
    });
    if (added.empty()) return false;
    for (auto& [tag, field] : added) {
        if (!among(directory_tags, tag)) continue;
        const Directory inner = read_directory(from, number_at(field.value, 0, 4), budget,
                                               [&](int inner_tag) { return !among(outdated_tags, inner_tag); });
        field = {TIFF_LONG, 1, inner.empty() ? "" : append_directory(to, inner)};
    }
    std::erase_if(added, [](const auto& entry) { return entry.second.value.empty(); });
    budget = SIZE_MAX;
    Directory first = read_directory(to, number_at(to, 4, 4), budget, [](int) { return true; });
    first.merge(added);
    const std::string start = append_directory(to, first);
    to.replace(4, 4, start);
    return true;
}

}  // namespace

std::string exif_of_tiff(std::string_view file) {
    std::string block = std::string(little_endian) + bytes_of(0, 4);
    // ImageJ and OME describe the file's pages there, which would be untrue of the output.
    return graft(file, block, TIFFTAG_IMAGEDESCRIPTION) ? std::string(exif_prefix) + block : "";
}

int orientation_of(std::string_view exif) {
    const std::string_view file = exif.substr(std::min(exif.size(), exif_prefix.size()));
    if (!file.starts_with(little_endian) && !file.starts_with(big_endian)) return 1;
    std::size_t budget = most_exif_bytes;
    Directory found = read_directory(file, number_at(file, 4, 4, file.starts_with(big_endian)), budget,
                                     [](int tag) { return tag == TIFFTAG_ORIENTATION; });
    const std::uint32_t orientation = number_at(found[TIFFTAG_ORIENTATION].value, 0, 2);
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

bool add_exif_to_tiff(std::string& file, std::string_view exif) {
    if (!file.starts_with(little_endian)) return false;
    // PNG and WebP hold the block without its prefix.
    graft(exif.substr(exif.starts_with(exif_prefix) ? exif_prefix.size() : 0), file);
    return true;
}

}  // namespace pixelbench
