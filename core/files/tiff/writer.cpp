#include <algorithm>
#include <array>
#include <cstring>

#include "core/files/encoder.hpp"
#include "core/files/exif.hpp"
#include "core/files/tiff/description.hpp"
#include "core/files/tiff/libtiff.hpp"

namespace pixelbench {
namespace {

constexpr std::size_t strip_bytes = std::size_t{256} << 10U;

class TiffEncoder : public Encoder {
public:
    TiffEncoder(Storage& storage, int pages, Compression compression)
        : storage_(storage), pages_(pages), compression_(compression) {}

    void add(const Image& image, const ImageMetadata& metadata, std::vector<std::string>& notes) override {
        if (!tiff_) begin(image.format(), metadata, notes);
        describe_pixels(image.format());
        describe_page(metadata);
        write_strips(image);
        tiff_->check(TIFFWriteDirectory(tiff_->get()) == 1);
    }

private:
    /// With what only the first page says.
    void begin(const Format& format, const ImageMetadata& metadata, std::vector<std::string>& notes) {
        // LZW makes noise longer by up to a half.
        const double growth = compression_ == Compression::lzw ? 1.5 : 1;
        const double page_bytes = static_cast<double>(format.row_bytes() * format.height) * growth +
                                  static_cast<double>(metadata.color_profile.size() + 1024);
        const bool past_32_bit_offsets = page_bytes * pages_ > 4e9;
        tiff_.emplace(storage_, past_32_bit_offsets);
        ExifForTiff exif = exif_for_tiff(metadata.exif);
        if (!past_32_bit_offsets) {
            storage_.write(storage_.size(), exif.directories);
            for (const auto& [tag, position] : exif.positions) tiff_->set(tag, position);
        } else if (!exif.positions.empty()) {
            notes.emplace_back("a TIFF file of more than 4 GB is saved without EXIF");
        }
        if (std::string stack = describe_stack(metadata, pages_); !stack.empty())
            exif.texts[TIFFTAG_IMAGEDESCRIPTION] = std::move(stack);
        for (const auto& [tag, text] : exif.texts) tiff_->set(tag, text.c_str());
        set_blob(TIFFTAG_XMLPACKET, metadata.xmp);
    }

    void set_blob(std::uint32_t tag, const std::string& bytes) {
        if (!bytes.empty()) tiff_->set(tag, static_cast<std::uint32_t>(bytes.size()), bytes.data());
    }

    void describe_pixels(const Format& format) {
        const bool is_float = format.type == PixelType::f32;
        tiff_->set(TIFFTAG_IMAGEWIDTH, format.width);
        tiff_->set(TIFFTAG_IMAGELENGTH, format.height);
        tiff_->set(TIFFTAG_SAMPLESPERPIXEL, format.channels);
        tiff_->set(TIFFTAG_BITSPERSAMPLE, 8 * sample_bytes(format.type));
        tiff_->set(TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
        tiff_->set(TIFFTAG_PHOTOMETRIC, format.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
        tiff_->set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        const std::uint16_t last = format.has_alpha() ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
        if (format.channels % 2 == 0) tiff_->set(TIFFTAG_EXTRASAMPLES, 1, &last);
        constexpr std::array codes{COMPRESSION_NONE, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZW};
        tiff_->set(TIFFTAG_COMPRESSION, codes.at(static_cast<std::size_t>(compression_)));
        // Fewer programs know the predictor for floats.
        if (compression_ != Compression::none && !is_float) tiff_->set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }

    void describe_page(const ImageMetadata& metadata) {
        set_blob(TIFFTAG_ICCPROFILE, metadata.color_profile);
        const Resolution& resolution = metadata.resolution;
        if (!resolution.is_known()) return;
        tiff_->set(TIFFTAG_XRESOLUTION, resolution.x);
        tiff_->set(TIFFTAG_YRESOLUTION, resolution.y);
        const int other = resolution.unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_NONE;
        tiff_->set(TIFFTAG_RESOLUTIONUNIT, resolution.unit == "inch" ? RESUNIT_INCH : other);
    }

    void write_strips(const Image& image) {
        const Format& format = image.format();
        const std::size_t row_bytes = format.row_bytes();
        const int rows = static_cast<int>(std::clamp<std::size_t>(strip_bytes / row_bytes, 1, format.height));
        tiff_->set(TIFFTAG_ROWSPERSTRIP, rows);
        std::vector<std::byte> strip(rows * row_bytes);
        for (int top = 0; top < format.height; top += rows) {
            const int count = std::min(rows, format.height - top);
            for (int y = 0; y < count; ++y) std::memcpy(&strip[y * row_bytes], image.row(top + y), row_bytes);
            tiff_->check(TIFFWriteEncodedStrip(tiff_->get(), top / rows, strip.data(), count * row_bytes) >= 0);
        }
    }

    Storage& storage_;
    int pages_;
    Compression compression_;
    std::optional<Tiff> tiff_;
};

}  // namespace

std::unique_ptr<Encoder> tiff_encoder(Storage& storage, std::optional<int> pages, const SaveOptions& options) {
    return std::make_unique<TiffEncoder>(storage, pages.value_or(1), options.compression);
}

}  // namespace pixelbench
