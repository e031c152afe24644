// HEIC and AVIF, through libvips.
#include <fmt/core.h>

#include <cmath>

#include "core/files/bytes.hpp"
#include "core/files/color.hpp"
#include "core/files/decoder.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/samples.hpp"

namespace pixelbench {
namespace {

using vips::VImage;

/// libvips reads a profile, but not the codes of ITU-T H.273 that may stand in its place.
void describe_colors(std::string_view meta, ImageFile& file) {
    constexpr std::string_view box = "colrnclx";
    const std::size_t found = meta.find(box);
    if (found == std::string_view::npos || !file.metadata.color_profile.empty()) return;
    const std::uint64_t primaries = big_endian_at(meta, found + box.size(), 2);
    const std::uint64_t transfer = big_endian_at(meta, found + box.size() + 2, 2);
    if (transfer == 16 || transfer == 18) {
        file.notes.push_back(fmt::format("its levels are HDR ({}) and were taken as they are, so they look flat",
                                         transfer == 16 ? "PQ" : "HLG"));
    }
    constexpr Primaries bt2020{0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046};
    constexpr Primaries display_p3{0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060};
    const bool is_linear = transfer == 8;
    if (primaries != 9 && primaries != 12 && !is_linear) return;
    const Primaries& other = primaries == 9 ? bt2020 : srgb_primaries;
    file.metadata.color_profile = make_profile(false, is_linear ? 1 : 0, primaries == 12 ? display_p3 : other);
}

class HeifDecoder : public Decoder {
public:
    explicit HeifDecoder(const Input& input) : input_(input) {
        require_operation("heifload_source", "HEIF and AVIF");
        // The boxes that describe the images come before their data.
        meta_ = input.part(0, std::size_t{64} << 10U);
        meta_.resize(std::min(meta_.find("mdat"), meta_.size()));
        const VImage header = VImage::heifload_source(input.source(), load_options());
        pages_ = vips_image_get_n_pages(header.get_image());
        primary_ = header.get_int("heif-primary");
    }

    [[nodiscard]] int pages() const override { return pages_; }

    ImageFile read(int page, const ImageAllocator& allocate) override {
        // The primary image comes first.
        const int stored = page == 0 ? primary_ : page - (page <= primary_ ? 1 : 0);
        VImage image = VImage::heifload_source(input_.source(), load_options()->set("page", stored));
        const int bits = image.get_int("heif-bitdepth");
        const double white = std::ldexp(1, bits) - 1;
        // libvips only shifts them, which leaves white and opaque short.
        if (bits > 8) image = image.linear(65535 / std::ldexp(white, 16 - bits), 0.5).cast(VIPS_FORMAT_USHORT);
        ImageFile file = decoded(image, allocate);
        if (bits > 8) file.notes.push_back(rescaling_note(white, PixelType::u16));
        if (meta_.find("moov") != std::string::npos)
            file.notes.emplace_back("its animation is not read, only its still");
        if (file.image.format().has_alpha() && meta_.find("prem") != std::string::npos) straighten_alpha(file.image);
        describe_colors(meta_, file);
        return file;
    }

private:
    static ImageFile decoded(const VImage& image, const ImageAllocator& allocate) {
        try {
            return file_of(image, allocate);
        } catch (const vips::VError& error) {
            const std::string_view cause = error.what();
            if (cause.find("Unsupported codec") == std::string_view::npos &&
                cause.find("plugin") == std::string_view::npos)
                throw;
            vips_error_clear();
            throw Error(
                "libheif has no decoder for it; where its codecs are packages of their own, libheif-plugin-libde265 "
                "has HEIC's and libheif-plugin-dav1d has AVIF's");
        }
    }

    const Input& input_;
    std::string meta_;
    int pages_ = 1;
    int primary_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> open_heif(const Input& input) {
    return std::make_unique<HeifDecoder>(input);
}

}  // namespace pixelbench
