#include <fmt/core.h>

#include <cstring>
#include <map>

#include "core/error.hpp"
#include "core/files/jpeg.hpp"
#include "core/files/libjpeg.hpp"
#include "core/files/tiff_exif.hpp"
#include "core/image/orientation.hpp"

// After jpeglib.h.
#include <jerror.h>

namespace pixelbench {
namespace {

/// Rows that are decoded together before they are turned.
constexpr int band_rows = 32;

/// Puts `count` rows of `band`, which are the file's from `top` on, where `orientation` shows them.
template <std::ptrdiff_t Size>
void place_turned(const Image& band, int top, int count, Orientation orientation, const Image& upright) {
    const Format& format = upright.format();
    const auto [transposed, mirror_x, mirror_y] = orientation;
    const auto pitch = static_cast<std::ptrdiff_t>(upright.pitch());
    std::ptrdiff_t along = mirror_x ? -Size : Size;
    std::ptrdiff_t down = mirror_y ? -pitch : pitch;
    if (transposed) std::swap(along, down);
    std::byte* first =
        upright.row(mirror_y ? format.height - 1 : 0) + (mirror_x ? format.width - 1 : 0) * Size + top * down;
    // In squares, whose rows stay in the cache on both sides.
    for (int left = 0; left < band.format().width; left += band_rows) {
        const int right = std::min(left + band_rows, band.format().width);
        for (int y = 0; y < count; ++y) {
            const std::byte* from = band.row(y);
            for (int x = left; x < right; ++x) std::memcpy(first + y * down + x * along, from + x * Size, Size);
        }
    }
}

class Decoder {
public:
    explicit Decoder(std::string_view bytes) {
        codec_.err = &errors_;
        attempt([&] {
            jpeg_create_decompress(&codec_);
            jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
            // The library would make up the rest of the picture.
            codec_.src->fill_input_buffer = [](j_decompress_ptr codec) -> boolean {
                ERREXIT(codec, JERR_INPUT_EOF);
                return FALSE;
            };
            for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&codec_, marker, 0xffff);
        });
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { jpeg_destroy_decompress(&codec_); }

    ImageMetadata read_header() {
        attempt([&] { jpeg_read_header(&codec_, TRUE); });
        return metadata();
    }

    std::optional<ImageFile> decode(const ImageAllocator& allocate) {
        ImageFile file{.metadata = read_header()};
        if (codec_.out_color_space != JCS_GRAYSCALE && codec_.out_color_space != JCS_RGB) return std::nullopt;
        check_length();
        const int exif = orientation_of(file.metadata.exif);
        const Orientation orientation = Orientation::from_exif(exif);
        const Format stored{static_cast<int>(codec_.image_width), static_cast<int>(codec_.image_height),
                            codec_.num_components};
        const Format upright = orientation.turned(stored);
        file.image = allocate ? allocate(upright) : Image(upright);
        attempt([&] { jpeg_start_decompress(&codec_); });
        if (exif == 1) {
            read_rows(file.image, stored.height);
            return file;
        }
        const Image band(stored.with_size(stored.width, band_rows));
        for (int top = 0; top < stored.height; top += band_rows) {
            const int count = std::min(band_rows, stored.height - top);
            read_rows(band, count);
            (stored.channels == 1 ? place_turned<1> : place_turned<3>)(band, top, count, orientation, file.image);
        }
        return file;
    }

private:
    template <class Calls>
    void attempt(const Calls& calls) {
        if (const auto failure = errors_.failure_of(codec_, calls)) {
            throw Error(fmt::format("the JPEG file is cut off, damaged or of an unsupported kind ({})", *failure));
        }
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

    ImageMetadata metadata() {
        ImageMetadata found;
        // A profile comes in numbered parts.
        std::map<unsigned char, std::string_view> parts;
        for (const jpeg_marker_struct* marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (marker->marker == JPEG_APP0 + 1 && data.starts_with("Exif") && found.exif.empty()) found.exif = data;
            if (marker->marker == JPEG_APP0 + 2 && data.starts_with("ICC_PROFILE") && data.size() > 14)
                parts[data[12]] = data.substr(14);
        }
        for (const auto& [number, part] : parts) found.color_profile += part;
        return found;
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

    JpegErrors errors_;
    jpeg_decompress_struct codec_{};
};

}  // namespace

std::optional<ImageFile> decode_jpeg(std::string_view bytes, const ImageAllocator& allocate) {
    return Decoder(bytes).decode(allocate);
}

ImageMetadata jpeg_metadata(std::string_view bytes) {
    return Decoder(bytes).read_header();
}

}  // namespace pixelbench
