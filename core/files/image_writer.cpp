#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/files/fit.hpp"
#include "core/files/image_file.hpp"
#include "core/files/jpeg.hpp"
#include "core/files/libvips.hpp"
#include "core/files/tiff_exif.hpp"
#include "core/platform/storage.hpp"

// libvips' savers drop each EXIF tag that has no field on the image, and only the first of these makes those fields.
// The second writes them back. The library exports both for its own modules, and installs no header for them.
extern "C" int vips__exif_parse(VipsImage* image);   // NOLINT(bugprone-reserved-identifier)
extern "C" int vips__exif_update(VipsImage* image);  // NOLINT(bugprone-reserved-identifier)

namespace pixelbench {
namespace {

using vips::VImage;
using vips::VOption;

struct Encoder {
    Capacity capacity;
    /// Unused ones are empty.
    std::array<std::string_view, 3> endings;
    /// Null for JPEG, which does not go through libvips.
    void (*save)(const VImage&, const vips::VTarget&, VOption*);
};

const std::array encoders{
    Encoder{{"PNG", PixelType::u16, true, VIPS_MAX_COORD},
            {".png"},
            [](const VImage& image, const vips::VTarget& target, VOption* options) {
                image.pngsave_target(target, options);
            }},
    Encoder{{"JPEG", PixelType::u8, false, 65500}, {".jpg", ".jpeg"}, nullptr},
    Encoder{{"TIFF", PixelType::f32, true, VIPS_MAX_COORD},
            {".tif", ".tiff"},
            [](const VImage& image, const vips::VTarget& target, VOption* options) {
                const bool past_32_bit_offsets = VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()) > 4'000'000'000U;
                image.tiffsave_target(target, options->set("bigtiff", past_32_bit_offsets));
            }},
    Encoder{{"WebP", PixelType::u8, true, 16383},
            {".webp"},
            [](const VImage& image, const vips::VTarget& target, VOption* options) {
                image.webpsave_target(target, options);
            }},
    Encoder{{"GIF", PixelType::u8, true, 65535},
            {".gif"},
            [](const VImage& image, const vips::VTarget& target, VOption* options) {
                image.gifsave_target(target, options);
            }},
    Encoder{{"PNM", PixelType::u16, false, VIPS_MAX_COORD},
            {".ppm", ".pgm", ".pnm"},
            [](const VImage& image, const vips::VTarget& target, VOption* options) {
                const auto format = image.bands() == 1 ? VIPS_FOREIGN_PPM_FORMAT_PGM : VIPS_FOREIGN_PPM_FORMAT_PPM;
                image.ppmsave_target(target, options->set("format", format));
            }},
};

const Encoder& encoder_for(const std::string& ending) {
    for (const Encoder& encoder : encoders) {
        if (!ending.empty() && std::ranges::count(encoder.endings, ending) > 0) return encoder;
    }
    throw UsageError(
        fmt::format("{} is no image ending; use one of: {}", in_quotes(ending), fmt::join(writable_endings(), ", ")));
}

/// Reads `image`, which must outlive it, as its rows are asked for.
VImage view_of(const Image& image) {
    const Format& format = image.format();
    const bool gray = format.color_channels() == 1;
    VipsInterpretation space = gray ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
    if (format.type == PixelType::u16) space = gray ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    constexpr std::array types{VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT};
    constexpr double pixels_per_mm = 72 / 25.4;

    VImage view(vips_image_new());
    vips_image_init_fields(view.get_image(), format.width, format.height, format.channels,
                           types.at(static_cast<std::size_t>(format.type)), VIPS_CODING_NONE, space, pixels_per_mm,
                           pixels_per_mm);
    const auto fill = [](VipsRegion* region, void* /*sequence*/, void* context, void* /*unused*/, gboolean* /*stop*/) {
        const Image& source = *static_cast<const Image*>(context);
        const VipsRect& area = region->valid;
        const std::size_t pixel_bytes = source.format().pixel_bytes();
        for (int y = area.top; y < area.top + area.height; ++y) {
            std::memcpy(VIPS_REGION_ADDR(region, area.left, y), source.row(y) + area.left * pixel_bytes,
                        area.width * pixel_bytes);
        }
        return 0;
    };
    if (vips_image_pipelinev(view.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
        vips_image_generate(view.get_image(), nullptr, fill, nullptr, const_cast<Image*>(&image), nullptr) != 0) {
        throw vips::VError();
    }
    return view;
}

/// Returns whether any of it applies.
bool attach(VImage& image, const ImageMetadata& metadata, std::vector<std::string>& notes) {
    const auto set_blob = [&](const char* field, const std::string& bytes) {
        vips_image_set_blob_copy(image.get_image(), field, bytes.data(), bytes.size());
    };
    // A profile names the colour space that it describes at byte 16.
    const std::string& profile = metadata.color_profile;
    const bool profile_fits = profile.size() > 20 && profile.substr(16, 4) == (image.bands() < 3 ? "GRAY" : "RGB ");
    if (profile_fits) set_blob(VIPS_META_ICC_NAME, profile);
    if (!metadata.exif.empty()) {
        set_blob(VIPS_META_EXIF_NAME, metadata.exif);
        if (vips__exif_parse(image.get_image()) != 0) {
            vips_error_clear();
            image.remove(VIPS_META_EXIF_NAME);
            notes.emplace_back("the input's EXIF is damaged, and was left out");
            return profile_fits;
        }
        // The pixels are upright by now, and the thumbnail shows the picture before it was changed.
        vips_autorot_remove_angle(image.get_image());
        image.remove("jpeg-thumbnail-data");
    }
    return profile_fits || !metadata.exif.empty();
}

/// What a JPEG file of this image should hold of the metadata: the same as libvips puts into the other formats.
ImageMetadata for_jpeg(const Image& image, const ImageMetadata& metadata, std::vector<std::string>& notes) {
    if (metadata.exif.empty() && metadata.color_profile.empty()) return {};
    start_libvips();
    VImage view = view_of(image);
    if (!attach(view, metadata, notes)) return {};
    if (vips__exif_update(view.get_image()) != 0) throw vips::VError();
    ImageMetadata kept{blob_of(view, VIPS_META_ICC_NAME), blob_of(view, VIPS_META_EXIF_NAME)};
    if (kept.exif.size() > most_jpeg_exif_bytes) {
        kept.exif.clear();
        notes.emplace_back("the input's EXIF is too large for JPEG, and was left out");
    }
    return kept;
}

std::string encode(const Image& image, const std::string& ending, const ImageMetadata& metadata,
                   const SaveOptions& options, std::vector<std::string>& notes) {
    const Encoder& encoder = encoder_for(ending);
    const std::string_view name = encoder.capacity.name;
    if (ending == ".pgm" && image.format().color_channels() == 3) {
        throw Error("a .pgm file holds no colour; use .ppm, or add rgb2gray");
    }
    const Image fitted = fit_image(image, encoder.capacity, notes);
    if (name == "GIF") notes.emplace_back("GIF holds at most 256 colours and no partial transparency");
    try {
        if (encoder.save == nullptr) return encode_jpeg(fitted, for_jpeg(fitted, metadata, notes), options);
        start_libvips();
        VImage view = view_of(fitted);
        if (view.bands() < 3 && (ending == ".ppm" || name == "WebP" || name == "GIF")) {
            view = VImage::bandjoin({view[0], view[0], view})
                       .copy(VImage::option()->set("interpretation", fitted.format().type == PixelType::u16
                                                                         ? VIPS_INTERPRETATION_RGB16
                                                                         : VIPS_INTERPRETATION_sRGB));
        }
        const bool described = name != "PNM" && attach(view, metadata, notes);
        const vips::VTarget target = vips::VTarget::new_to_memory();
        VOption* settings = VImage::option()->set("strip", !described);
        if (name == "WebP") options.quality > 0 ? settings->set("Q", options.quality) : settings->set("lossless", true);
        encoder.save(view, target, settings);
        const VipsArea* bytes = VIPS_AREA(target.get_target()->blob);
        std::string file;
        // Growing it for EXIF must not copy the pixels again.
        file.reserve(bytes->length + (1U << 20U));
        file.assign(static_cast<const char*>(bytes->data), bytes->length);
        if (name == "TIFF" && !metadata.exif.empty() && !add_exif_to_tiff(file, metadata.exif)) {
            notes.emplace_back("a TIFF file of more than 4 GB is saved without EXIF");
        }
        return file;
    } catch (const vips::VError& error) {
        throw Error(fmt::format("{} encoding failed ({})", name, take_cause(error)));
    }
}

}  // namespace

std::vector<std::string> writable_endings() {
    std::vector<std::string> endings;
    for (const Encoder& encoder : encoders)
        endings.insert(endings.end(), encoder.endings.begin(), encoder.endings.end());
    std::erase(endings, "");
    return endings;
}

std::vector<std::string> write_image(const std::filesystem::path& path, const Image& image,
                                     const ImageMetadata& metadata, const SaveOptions& options) {
    std::vector<std::string> notes;
    std::string bytes;
    try {
        bytes = encode(image, lower_case(path.extension().string()), metadata, options, notes);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot write '{}': {}", path.string(), error.what()));
    }
    write_file(path, bytes);
    return notes;
}

std::string encode_image(const Image& image, const std::string& ending, const ImageMetadata& metadata,
                         const SaveOptions& options) {
    std::vector<std::string> notes;
    return encode(image, lower_case(ending), metadata, options, notes);
}

bool is_jpeg_ending(const std::string& ending) {
    const std::string lower = lower_case(ending);
    return lower == ".jpg" || lower == ".jpeg";
}

std::string jpeg_of_stream(std::string_view stream, const Format& format, const ImageMetadata& metadata,
                           const SaveOptions& options, std::vector<std::string>& notes) {
    try {
        return wrap_jpeg(stream, format, for_jpeg(Image(format, nullptr, 0), metadata, notes), options);
    } catch (const vips::VError& error) {
        throw Error(fmt::format("JPEG encoding failed ({})", take_cause(error)));
    }
}

}  // namespace pixelbench
