// Brings an input's metadata up to date for a JPEG. By way of libvips that takes as long as coding a small file does.
#include <libexif/exif-data.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "core/files/exif.hpp"
#include "core/files/jpeg.hpp"

namespace pixelbench {
namespace {

using ExifFields = std::unique_ptr<ExifData, decltype(&exif_data_unref)>;

/// Its prefix, a header and a directory without fields.
constexpr std::size_t empty_exif_bytes = 20;

ExifFields fields_of(const std::string& exif) {
    ExifFields fields(exif_data_new(), exif_data_unref);
    if (!fields) throw std::bad_alloc();
    // That would add the fields that are due, which can wait until the thumbnail is gone.
    exif_data_unset_option(fields.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    const std::string block = exif.starts_with("Exif") ? exif : std::string(exif_prefix) + exif;
    exif_data_load_data(fields.get(), reinterpret_cast<const unsigned char*>(block.data()), block.size());
    return fields;
}

/// Room for the value, in the type that the standard gives the tag.
unsigned char* renewed_field(ExifContent* directory, ExifTag tag) {
    exif_content_remove_entry(directory, exif_content_get_entry(directory, tag));
    const std::unique_ptr<ExifEntry, decltype(&exif_entry_unref)> entry(exif_entry_new(), exif_entry_unref);
    if (!entry) throw std::bad_alloc();
    entry->tag = tag;
    exif_content_add_entry(directory, entry.get());
    exif_entry_initialize(entry.get(), tag);
    if (entry->parent == nullptr || entry->data == nullptr) throw std::bad_alloc();
    return entry->data;
}

void describe_anew(ExifData& fields, const Format& format, const Resolution& given) {
    // The thumbnail shows the picture before it was changed.
    std::free(std::exchange(fields.data, nullptr));
    fields.size = 0;
    exif_data_fix(&fields);

    const ExifByteOrder order = exif_data_get_byte_order(&fields);
    ExifContent* first = fields.ifd[EXIF_IFD_0];
    exif_set_short(renewed_field(first, EXIF_TAG_ORIENTATION), order, 1);
    const Resolution resolution = resolution_for_exif(given);
    exif_set_short(renewed_field(first, EXIF_TAG_RESOLUTION_UNIT), order, resolution.unit == "cm" ? 3 : 2);
    for (const auto& [tag, value] :
         {std::pair(EXIF_TAG_X_RESOLUTION, resolution.x), {EXIF_TAG_Y_RESOLUTION, resolution.y}}) {
        const auto [numerator, denominator] = exif_ratio(value);
        exif_set_rational(renewed_field(first, tag), order, {numerator, denominator});
    }
    exif_set_long(renewed_field(fields.ifd[EXIF_IFD_EXIF], EXIF_TAG_PIXEL_X_DIMENSION), order, format.width);
    exif_set_long(renewed_field(fields.ifd[EXIF_IFD_EXIF], EXIF_TAG_PIXEL_Y_DIMENSION), order, format.height);
}

std::string block_of(ExifData& fields) {
    unsigned char* bytes = nullptr;
    unsigned size = 0;
    exif_data_save_data(&fields, &bytes, &size);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    if (size == 0) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace

ImageMetadata for_jpeg(const Format& format, ImageMetadata metadata, std::vector<std::string>& notes) {
    if (jpeg_xmp_prefix.size() + metadata.xmp.size() > most_jpeg_segment_bytes) {
        metadata.xmp.clear();
        notes.emplace_back("the input's XMP is too large for JPEG, and was left out");
    }
    const std::string exif = std::exchange(metadata.exif, {});
    if (exif.size() <= empty_exif_bytes) return metadata;
    const ExifFields fields = fields_of(exif);
    if (std::ranges::all_of(fields->ifd, [](const ExifContent* directory) { return directory->count == 0; })) {
        notes.emplace_back("the input's EXIF is damaged, and was left out");
        return metadata;
    }
    describe_anew(*fields, format, metadata.resolution);
    if (std::string block = block_of(*fields); block.size() <= most_jpeg_segment_bytes) {
        metadata.exif = std::move(block);
    } else {
        notes.emplace_back("the input's EXIF is too large for JPEG, and was left out");
    }
    return metadata;
}

}  // namespace pixelbench
