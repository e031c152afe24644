#include <fmt/core.h>
#include <tiffio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "core/files/image_file.hpp"
#include "core/files/jpeg.hpp"
#include "core/files/libvips.hpp"
#include "core/files/tiff_exif.hpp"
#include "core/platform/storage.hpp"

namespace pixelbench {
namespace {

using namespace std::string_view_literals;
using vips::VImage;
using vips::VSource;

constexpr const char* unsupported_depth = "its bit depth is not supported; save it with 8, 16 or 32 bits a sample";

struct Signature {
    std::string_view format;
    std::string_view bytes;
    /// Null for a format that is known only to be named when it is refused.
    VImage (*load)(VSource, vips::VOption*) = nullptr;
    std::size_t offset = 0;
};

// libvips' own search would also offer the file to its loaders for PDF, SVG, slide scans and ImageMagick.
constexpr std::array signatures{
    Signature{"JPEG", jpeg_signature, VImage::jpegload_source},
    Signature{"PNG", "\x89PNG", VImage::pngload_source},
    Signature{"TIFF", "II*\0"sv, VImage::tiffload_source},
    Signature{"TIFF", "MM\0*"sv, VImage::tiffload_source},
    Signature{"TIFF", "II+\0"sv, VImage::tiffload_source},
    Signature{"TIFF", "MM\0+"sv, VImage::tiffload_source},
    Signature{"WebP", "WEBP", VImage::webpload_source, 8},
    Signature{"GIF", "GIF8", VImage::gifload_source},
    Signature{"PNM", "P1", VImage::ppmload_source},
    Signature{"PNM", "P2", VImage::ppmload_source},
    Signature{"PNM", "P3", VImage::ppmload_source},
    Signature{"PNM", "P4", VImage::ppmload_source},
    Signature{"PNM", "P5", VImage::ppmload_source},
    Signature{"PNM", "P6", VImage::ppmload_source},
    Signature{"PFM", "Pf"},
    Signature{"PFM", "PF"},
    Signature{"OpenEXR", "v/1\x01"},
    Signature{"HEIF, AVIF or video", "ftyp", nullptr, 4},
    Signature{"JPEG XL", "\xff\x0a"},
    Signature{"JPEG XL", "JXL ", nullptr, 4},
    Signature{"JPEG 2000", "jP  ", nullptr, 4},
    Signature{"PDF", "%PDF"},
    Signature{"Photoshop", "8BPS"},
};

const Signature& signature_of(const VSource& source) {
    unsigned char* data = nullptr;
    const gint64 length = vips_source_sniff_at_most(source.get_source(), &data, 12);
    if (length < 0) throw vips::VError();
    if (length == 0) throw Error("the file is empty");
    const std::string_view start(reinterpret_cast<const char*>(data), length);
    constexpr std::string_view supported = "JPEG, PNG, TIFF, WebP, GIF, PNM or BMP";
    for (const Signature& signature : signatures) {
        if (!start.substr(std::min(signature.offset, start.size())).starts_with(signature.bytes)) continue;
        if (signature.load != nullptr) return signature;
        throw Error(fmt::format("{} files are not supported; convert it to {}", signature.format, supported));
    }
    throw Error(fmt::format("it is not a {} image", supported));
}

std::string_view bytes_of(const VSource& source) {
    std::size_t length = 0;
    const void* data = vips_source_map(source.get_source(), &length);
    if (data == nullptr) throw vips::VError();
    return {static_cast<const char*>(data), length};
}

/// libvips fills what a PNM file lacks with zeros.
void check_pnm_is_whole(const VSource& source, const VImage& header) {
    std::string_view rest = bytes_of(source);
    const char kind = rest[1];
    const auto skip_to = [&](std::size_t position) { rest.remove_prefix(std::min(position, rest.size())); };
    const auto skip_words = [&](std::size_t count) {
        while (count > 0) {
            skip_to(rest.find_first_not_of(white_space));
            if (rest.empty()) return false;
            const bool comment = rest.front() == '#';
            skip_to(rest.find_first_of(comment ? "\n"sv : " \t\r\n#"sv));
            if (!comment) --count;
        }
        return true;
    };
    skip_words(kind == '1' || kind == '4' ? 3 : 4);
    const std::size_t rows = header.height();
    const std::size_t row_bytes =
        kind == '4' ? divide_up(header.width(), 8) : VIPS_IMAGE_SIZEOF_LINE(header.get_image());
    if (kind >= '4' && rest.size() <= rows * row_bytes) throw Error("the file is cut off");
    if (kind <= '3' && !skip_words(rows * header.width() * header.bands())) {
        throw Error("the file is cut off, or its values are not separated by spaces");
    }
}

/// libvips does not tell.
bool tiff_is_premultiplied(const VSource& source) {
    const auto read = [](thandle_t file, void* data, tmsize_t size) -> tmsize_t {
        return vips_source_read(static_cast<VipsSource*>(file), data, size);
    };
    const auto seek = [](thandle_t file, toff_t offset, int whence) -> toff_t {
        return vips_source_seek(static_cast<VipsSource*>(file), static_cast<gint64>(offset), whence);
    };
    const auto length = [](thandle_t file) -> toff_t { return vips_source_length(static_cast<VipsSource*>(file)); };
    const auto keep_open = [](thandle_t) { return 0; };
    if (vips_source_rewind(source.get_source()) != 0) throw vips::VError();
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(
        TIFFClientOpen("", "rm", source.get_source(), read, read, seek, keep_open, length, nullptr, nullptr),
        TIFFClose);
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    return tiff && TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count > 0 &&
           kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

/// Puts right what libvips' loader for this format leaves to its caller.
VImage corrected(const VImage& image, std::string_view format, const VSource& source, std::vector<std::string>& notes) {
    if (format == "PNM") {
        check_pnm_is_whole(source, image);
        const double white = image.get_double("ppm-max-value");
        const double full = vips_image_get_format_max(image.format());
        if (white == 0 || white == full) return image;
        notes.push_back(fmt::format("its levels 0 to {} were rescaled to 0 to {}", white, full));
        return image.linear(full / white, 0.5).cast(image.format());
    }
    if (format == "TIFF" && vips_band_format_isfloat(image.format()) != 0 && image.bands() % 2 == 0 &&
        tiff_is_premultiplied(source)) {
        // libvips has divided by alpha as if opaque were 255.
        std::vector<double> factors(image.bands(), 1.0 / 255);
        factors.back() = 1;
        return image * factors;
    }
    return image;
}

VImage rgb_from_cmyk(const VImage& image) {
    if (image.get_typeof(VIPS_META_ICC_NAME) != 0) {
        const int depth = image.format() == VIPS_FORMAT_UCHAR ? 8 : 16;
        return image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", depth));
    }
    // Without a profile the inks are taken as ideal, as most programs write them; a press's profile would dull them.
    const bool whole = vips_band_format_isint(image.format()) != 0;
    const double white = whole ? vips_image_get_format_max(image.format()) : 1;
    const VImage light = (white - image.extract_band(0, VImage::option()->set("n", 3))) * (white - image[3]);
    const VImage rgb = light.linear(1 / white, whole ? 0.5 : 0).cast(image.format());
    return image.bands() > 4 ? rgb.bandjoin(image[4]) : rgb;
}

/// As grey or RGB, in one of our three types.
VImage in_our_terms(VImage image, ImageFile& file) {
    const VipsInterpretation space = image.interpretation();
    if (space == VIPS_INTERPRETATION_CMYK) {
        image = rgb_from_cmyk(image);
        file.metadata.color_profile.clear();
        file.notes.emplace_back("CMYK was converted to RGB");
    } else if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
               space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_XYZ) {
        image =
            image.colourspace(space == VIPS_INTERPRETATION_LABQ ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_RGB16);
        file.metadata.color_profile.clear();
        file.notes.emplace_back("CIE colour was converted to sRGB");
    }
    if (image.bands() > 4) throw Error(fmt::format("it has {} channels, and at most 4 are supported", image.bands()));

    const VipsBandFormat type = image.format();
    if (type == VIPS_FORMAT_UCHAR || type == VIPS_FORMAT_USHORT || type == VIPS_FORMAT_FLOAT) return image;
    if (vips_band_format_isint(type) == 0) throw Error(unsupported_depth);
    const double white = vips_image_get_format_max(type);
    file.notes.push_back(
        fmt::format("its {}-bit samples became f32, with {} as 1", vips_format_sizeof(type) * 8, white));
    return (image / white).cast(VIPS_FORMAT_FLOAT);
}

Image pixels_of(const VImage& source, const ImageAllocator& allocate) {
    PixelType type = PixelType::f32;
    if (source.format() == VIPS_FORMAT_UCHAR) type = PixelType::u8;
    if (source.format() == VIPS_FORMAT_USHORT) type = PixelType::u16;
    const Format format{source.width(), source.height(), source.bands(), type};
    Image image = allocate ? allocate(format) : Image(format);
    const auto take_rows = [](VipsRegion* region, VipsRect* rows, void* context) {
        const Image& target = *static_cast<Image*>(context);
        for (int y = rows->top; y < rows->top + rows->height; ++y) {
            std::memcpy(target.row(y), VIPS_REGION_ADDR(region, 0, y), target.format().row_bytes());
        }
        return 0;
    };
    if (vips_sink_disc(source.get_image(), take_rows, &image) != 0) throw vips::VError();
    return image;
}

ImageFile decode(const VSource& source, const Signature& signature, const ImageAllocator& allocate) {
    if (signature.format == "JPEG") {
        if (std::optional<ImageFile> file = decode_jpeg(bytes_of(source), allocate)) return std::move(*file);
    }
    VImage image = signature.load(
        source, VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", VIPS_FAIL_ON_ERROR));
    check_size(image.width(), image.height());
    ImageFile file{.metadata = {blob_of(image, VIPS_META_ICC_NAME), blob_of(image, VIPS_META_EXIF_NAME)}};
    if (const int pages = vips_image_get_n_pages(image.get_image()); pages > 1) {
        file.notes.push_back(fmt::format("it has {} pages or frames; page one was taken", pages));
    }
    const bool turned = vips_image_get_orientation(image.get_image()) != 1;
    image = in_our_terms(corrected(image, signature.format, source, file.notes), file);
    // Turning reads the rows out of order, which a decoder cannot.
    file.image = pixels_of(turned ? image.copy_memory().autorot() : image, allocate);
    // Last, since the decoder would otherwise read through the mapping, and count the whole file as memory in use.
    if (signature.format == "TIFF") file.metadata.exif = exif_of_tiff(bytes_of(source));
    return file;
}

template <class Open>
ImageFile read_source(const std::string& origin, const ImageAllocator& allocate, Open open) {
    start_libvips();
    std::string_view format = "image";
    std::string cause;
    try {
        const VSource source = open();
        const Signature& signature = signature_of(source);
        format = signature.format;
        return decode(source, signature, allocate);
    } catch (const vips::VError& error) {
        const std::string detail = take_cause(error);
        cause = detail.ends_with("not a whole number of bytes") || detail == "samples out of range"
                    ? unsupported_depth
                    : fmt::format("the {} file is cut off, damaged or of an unsupported kind ({})", format, detail);
    } catch (const Error& error) {
        cause = error.what();
    }
    throw Error(fmt::format("cannot read '{}': {}", origin, cause));
}

}  // namespace

ImageFile read_image(const std::filesystem::path& path, const ImageAllocator& allocate) {
    // libvips' objects share locks, on which the threads of a batch of small files would wait.
    std::string buffer;
    if (const std::optional<std::string_view> bytes = read_file_starting(path, jpeg_signature, buffer)) {
        try {
            if (std::optional<ImageFile> file = decode_jpeg(*bytes, allocate)) return std::move(*file);
        } catch (const Error& error) {
            throw Error(fmt::format("cannot read '{}': {}", path.string(), error.what()));
        }
    }
    return read_source(path.string(), allocate, [&] {
        if (access(path.c_str(), R_OK) != 0) throw Error(std::generic_category().message(errno));
        if (std::filesystem::is_directory(path)) throw Error("it is a folder");
        return VSource::new_from_file(path.c_str());
    });
}

ImageFile decode_image(std::string_view bytes, const std::string& origin) {
    return read_source(origin, {}, [&] {
        if (bytes.empty()) throw Error("the file is empty");
        return VSource::new_from_memory(bytes.data(), bytes.size());
    });
}

}  // namespace pixelbench
