#include "core/files/jpeg/segments.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/files/bytes.hpp"
#include "core/files/exif.hpp"
#include "core/files/jpeg.hpp"

namespace pixelbench {
namespace {

using namespace std::string_view_literals;

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int profile_marker = JPEG_APP0 + 2;
constexpr int photoshop_marker = JPEG_APP0 + 13;
/// By JFIF's code.
constexpr std::array<std::string_view, 3> density_units{"", "inch", "cm"};

std::string_view data_of(const jpeg_marker_struct& marker) {
    return {reinterpret_cast<const char*>(marker.data), marker.data_length};
}

/// The segment, less Photoshop's other resources, among which is a thumbnail. Empty if it holds no IPTC.
std::string iptc_segment(std::string_view segment) {
    constexpr std::string_view prefix = "Photoshop 3.0\0"sv;
    if (!segment.starts_with(prefix)) return {};
    for (std::string_view rest = segment.substr(prefix.size()); rest.starts_with("8BIM");) {
        const std::size_t size_at = 6 + round_up<std::size_t>(1 + big_endian_at(rest, 6, 1), 2);
        const std::size_t end = size_at + 4 + round_up<std::size_t>(big_endian_at(rest, size_at, 4), 2);
        if (big_endian_at(rest, 4, 2) == 0x0404 && end > size_at + 4)
            return std::string(prefix).append(rest.substr(0, end));
        rest = part_of(rest, end);
    }
    return {};
}

Resolution density_of(const jpeg_decompress_struct& codec) {
    if (codec.saw_JFIF_marker == FALSE || codec.density_unit >= density_units.size()) return {};
    if (codec.density_unit == 0 && codec.X_density == codec.Y_density) return {};
    return {1.0 * codec.X_density, 1.0 * codec.Y_density, std::string(density_units[codec.density_unit])};
}

}  // namespace

ImageMetadata metadata_of(const jpeg_decompress_struct& codec) {
    ImageMetadata found;
    // A profile comes in numbered parts.
    std::map<unsigned char, std::string_view> parts;
    for (const jpeg_marker_struct* marker = codec.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view data = data_of(*marker);
        const auto keep = [&](const char* name, std::string_view bytes) {
            if (!bytes.empty())
                found.keepsakes.push_back({name, "JPEG", static_cast<char>(marker->marker) + std::string(bytes)});
        };
        if (marker->marker == exif_marker) {
            if (data.starts_with("Exif") && found.exif.empty()) found.exif = data;
            if (data.starts_with(jpeg_xmp_prefix)) found.xmp = data.substr(jpeg_xmp_prefix.size());
            if (data.starts_with("http://ns.adobe.com/xmp/extension/")) keep("XMP", data);
        }
        if (marker->marker == profile_marker && data.starts_with("ICC_PROFILE") && data.size() > 14)
            parts[data[12]] = data.substr(14);
        if (marker->marker == photoshop_marker) keep("IPTC fields", iptc_segment(data));
        if (marker->marker == JPEG_COM) keep("comment", data);
    }
    for (const auto& [number, part] : parts) found.color_profile += part;
    found.resolution = Resolution::more_telling(density_of(codec), resolution_of(found.exif));
    return found;
}

std::vector<AppendedImage> appended_images(const jpeg_decompress_struct& codec, std::string_view file) {
    constexpr std::string_view prefix = "MPF\0"sv;
    constexpr int list_tag = 0xb002;
    constexpr std::size_t entry_bytes = 16;
    enum Kind { thumbnail = 1, frame = 2 };
    std::vector<AppendedImage> images;
    for (const jpeg_marker_struct* marker = codec.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view data = data_of(*marker);
        if (marker->marker != profile_marker || !data.starts_with(prefix)) continue;
        // Positions count from the index's own start.
        const std::string_view from_index = part_of(part_of(file, file.find(data)), prefix.size());
        const std::string list = exif_field(data.substr(prefix.size()), list_tag);
        const auto word = [&](std::size_t position) {
            return number_at(list, position, 4, from_index.starts_with('M'));
        };
        for (std::size_t entry = entry_bytes; entry < list.size(); entry += entry_bytes) {
            const std::uint64_t kind = word(entry) >> 16U & 0xffU;
            const std::string_view bytes = part_of(from_index, word(entry + 8));
            if (kind != thumbnail) images.push_back({bytes, kind == frame});
        }
    }
    return images;
}

JpegSegments::JpegSegments(const ImageMetadata& metadata) : metadata_(metadata) {
    const Resolution& resolution = metadata.resolution;
    const auto fits = [](double value) { return value < 65535 && std::abs(value - std::round(value)) < 1e-5 * value; };
    if (resolution.is_known() && fits(resolution.x) && fits(resolution.y)) {
        density_ = resolution;
    } else if (resolution.is_known() && metadata.exif.empty()) {
        own_exif_ = exif_of_resolution(resolution);
    }
    if (!metadata.xmp.empty()) xmp_ = std::string(jpeg_xmp_prefix) + metadata.xmp;
}

std::size_t JpegSegments::bytes() const {
    std::size_t sum = metadata_.exif.size() + metadata_.color_profile.size() + xmp_.size();
    for (const Keepsake& keepsake : metadata_.keepsakes) sum += keepsake.bytes.size();
    return sum;
}

void JpegSegments::start_file(jpeg_compress_struct& codec) const {
    codec.write_JFIF_header = density_.is_known() ? TRUE : FALSE;
    codec.density_unit = std::ranges::find(density_units, density_.unit) - density_units.begin();
    codec.X_density = std::lround(density_.x);
    codec.Y_density = std::lround(density_.y);
    jpeg_start_compress(&codec, TRUE);
    const auto write = [&](int marker, std::string_view data) {
        if (!data.empty()) jpeg_write_marker(&codec, marker, reinterpret_cast<const JOCTET*>(data.data()), data.size());
    };
    write(exif_marker, metadata_.exif.empty() ? own_exif_ : metadata_.exif);
    write(exif_marker, xmp_);
    if (const std::string& profile = metadata_.color_profile; !profile.empty())
        jpeg_write_icc_profile(&codec, reinterpret_cast<const JOCTET*>(profile.data()), profile.size());
    for (const Keepsake& keepsake : metadata_.keepsakes)
        write(static_cast<unsigned char>(keepsake.bytes.front()), part_of(keepsake.bytes, 1));
}

}  // namespace pixelbench
