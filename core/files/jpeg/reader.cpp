#include <fmt/core.h>

#include <algorithm>

#include "core/files/decoder.hpp"
#include "core/files/exif.hpp"
#include "core/files/input.hpp"
#include "core/files/jpeg.hpp"
#include "core/files/jpeg/libjpeg.hpp"
#include "core/files/jpeg/segments.hpp"
#include "core/files/libvips.hpp"
#include "core/files/pages.hpp"
#include "core/files/turn.hpp"

// After jpeglib.h.
#include <jerror.h>

namespace pixelbench {
namespace {

class Decompressor {
public:
    explicit Decompressor(std::string_view bytes) : bytes_(bytes) {
        codec_.err = &errors_;
        attempt([&] {
            jpeg_create_decompress(&codec_);
            jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
            // The library would make up the rest of the picture.
            codec_.src->fill_input_buffer = [](j_decompress_ptr codec) -> boolean {
                ERREXIT(codec, JERR_INPUT_EOF);
                return FALSE;
            };
            for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2, JPEG_APP0 + 13, JPEG_COM})
                jpeg_save_markers(&codec_, marker, 0xffff);
        });
    }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    ~Decompressor() { jpeg_destroy_decompress(&codec_); }

    /// Gives the file all but its image. Returns the bytes of each page.
    std::vector<std::string_view> read_header(ImageFile& file) {
        const Format stored = read_format();
        file.metadata = metadata_of(codec_);
        turn_metadata(file.metadata, orientation_of(file.metadata.exif));
        tell_warnings(file);
        std::vector pages{bytes_};
        for (const AppendedImage& other : appended_images(codec_, bytes_)) {
            if (!other.bytes.starts_with(jpeg_signature)) {
                add_warning(file.notes, "it lists a further image that it does not hold");
            } else if (other.is_frame || Decompressor(other.bytes).has_format(stored)) {
                pages.push_back(other.bytes);
            } else {
                file.metadata.keepsakes.push_back({"gain or depth map"});
            }
        }
        file.pages = static_cast<int>(pages.size());
        return pages;
    }

    std::optional<ImageFile> decode(const ImageAllocator& allocate) {
        ImageFile file;
        read_header(file);
        check_length();
        if (codec_.out_color_space != JCS_GRAYSCALE && codec_.out_color_space != JCS_RGB) return std::nullopt;
        const int exif = orientation_of(file.metadata.exif);
        const Orientation orientation = Orientation::from_exif(exif);
        const Format stored = format();
        file.image = new_image(orientation.turned(stored), allocate);
        attempt([&] { jpeg_start_decompress(&codec_); });
        if (exif == 1) {
            read_rows(file.image, stored.height);
        } else {
            const Image band(stored.with_size(stored.width, turned_band_rows));
            for (int top = 0; top < stored.height; top += turned_band_rows) {
                const int count = std::min(turned_band_rows, stored.height - top);
                read_rows(band, count);
                place_turned(band, top, count, orientation, file.image);
            }
        }
        // Bytes that are left over may be the only sign that the decoder lost its way.
        if (const auto failure = errors_.failure_of(codec_, [&] { jpeg_finish_decompress(&codec_); }))
            add_warning(file.notes, *failure);
        tell_warnings(file);
        return file;
    }

private:
    template <class Calls>
    void attempt(const Calls& calls) {
        if (const auto failure = errors_.failure_of(codec_, calls)) {
            throw damaged_file("JPEG", *failure);
        }
    }

    void tell_warnings(ImageFile& file) const {
        for (const JpegErrors::Message& warning : errors_.warnings()) add_warning(file.notes, warning.data());
    }

    [[nodiscard]] Format format() const {
        return {static_cast<int>(codec_.image_width), static_cast<int>(codec_.image_height), codec_.num_components};
    }

    Format read_format() {
        attempt([&] { jpeg_read_header(&codec_, TRUE); });
        return format();
    }

    bool has_format(const Format& wanted) {
        return !errors_.failure_of(codec_, [&] { jpeg_read_header(&codec_, TRUE); }) && format() == wanted;
    }

    /// A Huffman code takes a bit for each block at least. Where a stream ends early the library makes up the rest, so
    /// a damaged header could have a few bytes fill all memory.
    void check_length() const {
        constexpr std::size_t harmless_blocks = 1 << 18;
        const std::size_t blocks = std::size_t{codec_.image_width} * codec_.image_height / 64;
        if (codec_.arith_code == TRUE || blocks <= std::max(harmless_blocks, 8 * codec_.src->bytes_in_buffer)) return;
        throw Error(fmt::format("the JPEG file is cut off or damaged (it is too short for {}x{} pixels)",
                                codec_.image_width, codec_.image_height));
    }

    /// The file's next rows become the first of `image`.
    void read_rows(const Image& image, int count) {
        attempt([&] {
            std::array<JSAMPROW, 4> rows{};
            for (int y = 0; y < count;) {
                const int wanted = std::min<int>(rows.size(), count - y);
                for (int i = 0; i < wanted; ++i) rows[i] = image.row<JSAMPLE>(y + i);
                y += static_cast<int>(jpeg_read_scanlines(&codec_, rows.data(), wanted));
            }
        });
    }

    std::string_view bytes_;
    JpegErrors errors_;
    jpeg_decompress_struct codec_{};
};

class JpegDecoder : public Decoder {
public:
    explicit JpegDecoder(std::string_view bytes) {
        ImageFile first;
        pages_ = Decompressor(bytes).read_header(first);
    }

    [[nodiscard]] int pages() const override { return static_cast<int>(pages_.size()); }

    ImageFile read(int page, const ImageAllocator& allocate) override {
        const std::string_view bytes = pages_[page];
        if (std::optional<ImageFile> file = decode_jpeg(bytes, allocate)) return std::move(*file);
        ImageFile file;
        Decompressor(bytes).read_header(file);
        ImageFile inks = file_of(vips::VImage::jpegload_source(Input(bytes).source(), load_options()), allocate);
        inks.metadata = std::move(file.metadata);
        inks.metadata.color_profile.clear();
        return inks;
    }

private:
    std::vector<std::string_view> pages_;
};

}  // namespace

std::optional<ImageFile> decode_jpeg(std::string_view bytes, const ImageAllocator& allocate) {
    return Decompressor(bytes).decode(allocate);
}

ImageFile jpeg_header(std::string_view bytes) {
    ImageFile file;
    Decompressor(bytes).read_header(file);
    if (file.pages > 1) file.notes.push_back(first_page_note(file.pages));
    return file;
}

std::unique_ptr<Decoder> open_jpeg(const Input& input) {
    return std::make_unique<JpegDecoder>(input.whole());
}

}  // namespace pixelbench
