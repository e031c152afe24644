#include "core/files/exif.hpp"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/files/bytes.hpp"

namespace pixelbench {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view intel_order = "II*\0"sv;
constexpr std::string_view motorola_order = "MM\0*"sv;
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
    std::uint64_t type = 0;
    std::uint64_t count = 0;
    /// Little-endian.
    std::string value;
};

/// By tag.
using Directory = std::map<int, Field>;

bool is_among(const auto& tags, int tag) {
    return std::ranges::count(tags, tag) > 0;
}

/// Fields are left out once their values exceed `budget` bytes, which is counted down.
Directory read_directory(std::string_view file, std::size_t start, std::size_t& budget, const auto& is_wanted) {
    // By TIFFDataType. A rational is two numbers.
    constexpr std::array<std::size_t, 14> number_bytes{0, 1, 1, 2, 4, 4, 1, 1, 2, 4, 4, 4, 8, 4};
    const bool reversed = file.starts_with(motorola_order);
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
        return little_endian(file.size(), 4);
    };
    std::string entries = little_endian(directory.size(), 2);
    for (const auto& [tag, field] : directory) {
        const bool apart = field.value.size() > 4;
        entries += little_endian(tag, 2) + little_endian(field.type, 2) + little_endian(field.count, 4);
        entries += apart ? next_even_position() : field.value + std::string(4 - field.value.size(), '\0');
        if (apart) file += field.value;
    }
    std::string start = next_even_position();
    file += entries + little_endian(0, 4);
    return start;
}

/// `block` is a TIFF file, perhaps after EXIF's prefix.
std::string_view tiff_in(std::string_view block) {
    const std::string_view file =
        block.substr(block.starts_with("Exif") ? std::min(block.size(), exif_prefix.size()) : 0);
    return file.starts_with(intel_order) || file.starts_with(motorola_order) ? file : std::string_view();
}

Directory first_directory(std::string_view file, std::size_t& budget, const auto& is_wanted) {
    return read_directory(file, number_at(file, 4, 4, file.starts_with(motorola_order)), budget, is_wanted);
}

/// The fields of `from` that describe the picture. Their own directories are appended to the file `to`.
Directory copy_description(std::string_view from, std::string& to, int skipped = -1) {
    std::size_t budget = most_exif_bytes;
    Directory fields = first_directory(from, budget, [&](int tag) {
        return tag != skipped && (is_among(descriptive_tags, tag) || is_among(directory_tags, tag));
    });
    for (auto& [tag, field] : fields) {
        if (!is_among(directory_tags, tag)) continue;
        const Directory inner = read_directory(from, little_endian_at(field.value, 0, 4), budget,
                                               [&](int inner_tag) { return !is_among(outdated_tags, inner_tag); });
        field = {TIFF_LONG, 1, inner.empty() ? "" : append_directory(to, inner)};
    }
    std::erase_if(fields, [](const auto& entry) { return entry.second.value.empty(); });
    return fields;
}

std::string empty_tiff() {
    return std::string(intel_order) + little_endian(0, 4);
}

/// Ends the file with its first directory.
std::string as_exif(std::string file, const Directory& first) {
    const std::string start = append_directory(file, first);
    return std::string(exif_prefix) + file.replace(4, 4, start);
}

}  // namespace

std::string exif_of_tiff(std::string_view file) {
    std::string block = empty_tiff();
    // ImageJ and OME describe the file's pages there, which would be untrue of the output.
    const Directory fields = copy_description(tiff_in(file), block, TIFFTAG_IMAGEDESCRIPTION);
    return fields.empty() ? "" : as_exif(block, fields);
}

ExifForTiff exif_for_tiff(std::string_view exif) {
    ExifForTiff found;
    std::string file = empty_tiff();
    for (const auto& [tag, field] : copy_description(tiff_in(exif), file)) {
        if (is_among(directory_tags, tag)) found.positions[tag] = little_endian_at(field.value, 0, 4);
        if (is_among(descriptive_tags, tag)) found.texts[tag] = field.value;
    }
    found.directories = file.substr(empty_tiff().size());
    return found;
}

bool tells_of_the_picture(std::string_view exif) {
    constexpr std::array formal_tags{TIFFTAG_SOFTWARE, TIFFTAG_EXIFIFD, EXIFTAG_EXIFVERSION, EXIFTAG_FLASHPIXVERSION,
                                     EXIFTAG_COLORSPACE};
    std::string file = empty_tiff();
    Directory fields = copy_description(tiff_in(exif), file);
    std::size_t budget = SIZE_MAX;
    fields.merge(
        read_directory(file, little_endian_at(fields[TIFFTAG_EXIFIFD].value, 0, 4), budget, [](int) { return true; }));
    return std::ranges::any_of(fields, [&](const auto& entry) { return !is_among(formal_tags, entry.first); });
}

std::string exif_field(std::string_view exif, int tag) {
    std::size_t budget = most_exif_bytes;
    return first_directory(tiff_in(exif), budget, [&](int each) { return each == tag; })[tag].value;
}

int orientation_of(std::string_view exif) {
    const std::uint64_t orientation = little_endian_at(exif_field(exif, TIFFTAG_ORIENTATION), 0, 2);
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

Resolution resolution_of(std::string_view exif) {
    const auto ratio = [&](int tag) {
        const std::string value = exif_field(exif, tag);
        return static_cast<double>(little_endian_at(value, 0, 4)) / static_cast<double>(little_endian_at(value, 4, 4));
    };
    const std::uint64_t unit = little_endian_at(exif_field(exif, TIFFTAG_RESOLUTIONUNIT), 0, 2);
    const Resolution found{ratio(TIFFTAG_XRESOLUTION), ratio(TIFFTAG_YRESOLUTION),
                           unit == RESUNIT_CENTIMETER ? "cm" : "inch"};
    return found.is_known() && unit != RESUNIT_NONE ? found : Resolution{};
}

Resolution resolution_for_exif(const Resolution& resolution) {
    return resolution.is_known() && !resolution.unit.empty() ? resolution : Resolution{72, 72, "inch"};
}

std::pair<std::uint32_t, std::uint32_t> exif_ratio(double value) {
    const double denominator = value == std::round(value) ? 1 : std::clamp(std::floor(1e9 / value), 1.0, 1e6);
    return {std::llround(value * denominator), std::llround(denominator)};
}

std::string exif_of_resolution(const Resolution& resolution) {
    const auto ratio = [](double value) {
        const auto [numerator, denominator] = exif_ratio(value);
        return Field{TIFF_RATIONAL, 1, little_endian(numerator, 4) + little_endian(denominator, 4)};
    };
    const int unit = resolution.unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_INCH;
    return as_exif(empty_tiff(), {{TIFFTAG_XRESOLUTION, ratio(resolution.x)},
                                  {TIFFTAG_YRESOLUTION, ratio(resolution.y)},
                                  {TIFFTAG_RESOLUTIONUNIT, {TIFF_SHORT, 1, little_endian(unit, 2)}}});
}

}  // namespace pixelbench
