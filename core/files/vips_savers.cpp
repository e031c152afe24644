#include "core/files/vips_savers.hpp"

#include "core/error.hpp"
#include "core/files/encoder.hpp"
#include "core/files/exif.hpp"
#include "core/files/libvips.hpp"

// libvips' savers drop each EXIF tag that has no field on the image, and only this makes those fields. The library
// exports it for its own modules, and installs no header for it.
extern "C" int vips__exif_parse(VipsImage* image);  // NOLINT(bugprone-reserved-identifier)

namespace pixelbench {
namespace {

using vips::VImage;
using vips::VOption;
using vips::VTarget;

void set_blob(const VImage& image, const char* field, const std::string& bytes) {
    if (!bytes.empty()) vips_image_set_blob_copy(image.get_image(), field, bytes.data(), bytes.size());
}

/// All but XMP.
void attach(VImage& image, const ImageMetadata& metadata, std::vector<std::string>& notes) {
    set_blob(image, VIPS_META_ICC_NAME, metadata.color_profile);
    set_blob(image, VIPS_META_EXIF_NAME, metadata.exif);
    if (vips__exif_parse(image.get_image()) != 0) {
        vips_error_clear();
        image.remove(VIPS_META_EXIF_NAME);
        notes.emplace_back("the input's EXIF is damaged, and was left out");
    }
    // The pixels are upright by now, and the thumbnail shows the picture before it was changed.
    vips_autorot_remove_angle(image.get_image());
    image.remove("jpeg-thumbnail-data");
    const Resolution resolution = resolution_for_exif(metadata.resolution);
    image.get_image()->Xres = resolution.per("mm").x;
    image.get_image()->Yres = resolution.per("mm").y;
    image.set(VIPS_META_RESOLUTION_UNIT, resolution.unit == "cm" ? "cm" : "in");
}

VImage as_rgb(const Image& image) {
    VImage view = view_of(image);
    if (view.bands() >= 3) return view;
    const auto space = image.format().type == PixelType::u16 ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    return VImage::bandjoin({view[0], view[0], view}).copy(VImage::option()->set("interpretation", space));
}

/// For a format whose only place for a resolution is EXIF.
VOption* described_by_exif(VImage& view, const SaveRequest& request) {
    const ImageMetadata& metadata = request.metadata;
    attach(view, metadata, request.notes);
    set_blob(view, VIPS_META_XMP_NAME, metadata.xmp);
    const bool is_bare = metadata.color_profile.empty() && metadata.exif.empty() && metadata.xmp.empty() &&
                         !metadata.resolution.is_measured();
    return VImage::option()->set("strip", is_bare);
}

std::string bytes_saved(const VImage& image, void (VImage::*save)(VTarget, VOption*) const, VOption* options) {
    const VTarget target = VTarget::new_to_memory();
    (image.*save)(target, options);
    const VipsArea* bytes = VIPS_AREA(target.get_target()->blob);
    std::string file;
    // Growing it for metadata must not copy the pixels again.
    file.reserve(bytes->length + (1U << 20U));
    return std::move(file.assign(static_cast<const char*>(bytes->data), bytes->length));
}

}  // namespace

std::string save_avif(const SaveRequest& request) {
    require_operation("heifsave_target", "AVIF");
    VImage view = as_rgb(request.image);
    SaveOptions options = request.options;
    if (options.quality == 0) options.quality = 75;
    const auto subsampling = options.halves_colour() ? VIPS_FOREIGN_SUBSAMPLE_ON : VIPS_FOREIGN_SUBSAMPLE_OFF;
    try {
        return bytes_saved(view, &VImage::heifsave_target,
                           described_by_exif(view, request)
                               ->set("compression", VIPS_FOREIGN_HEIF_COMPRESSION_AV1)
                               ->set("bitdepth", 8)
                               ->set("Q", options.quality)
                               ->set("subsample_mode", subsampling));
    } catch (const vips::VError& error) {
        if (std::string_view(error.what()).find("Unsupported compression") == std::string_view::npos) throw;
        vips_error_clear();
        throw Error("libheif has no encoder for AVIF; where that is a package of its own, it is libheif-plugin-aomenc");
    }
}

std::string save_gif(const SaveRequest& request) {
    request.notes.emplace_back("GIF holds at most 256 colours and no partial transparency");
    return bytes_saved(as_rgb(request.image), &VImage::gifsave_target, VImage::option()->set("strip", true));
}

std::string save_png(const SaveRequest& request) {
    const ImageMetadata& metadata = request.metadata;
    VImage view = view_of(request.image);
    attach(view, metadata, request.notes);
    const bool is_bare = metadata.color_profile.empty() && metadata.exif.empty();
    std::string file = bytes_saved(view, &VImage::pngsave_target, VImage::option()->set("strip", is_bare));
    complete_png(file, metadata);
    return file;
}

std::string save_pnm(const SaveRequest& request) {
    const VImage view = request.ending == ".ppm" ? as_rgb(request.image) : view_of(request.image);
    if (request.ending == ".pgm" && view.bands() > 1)
        throw Error("a .pgm file holds no colour; use .ppm, or add rgb2gray");
    const auto format = view.bands() == 1 ? VIPS_FOREIGN_PPM_FORMAT_PGM : VIPS_FOREIGN_PPM_FORMAT_PPM;
    return bytes_saved(view, &VImage::ppmsave_target, VImage::option()->set("strip", true)->set("format", format));
}

std::string save_webp(const SaveRequest& request) {
    VImage view = as_rgb(request.image);
    VOption* options = described_by_exif(view, request);
    const int quality = request.options.quality;
    return bytes_saved(view, &VImage::webpsave_target,
                       quality > 0 ? options->set("Q", quality) : options->set("lossless", true));
}

}  // namespace pixelbench
