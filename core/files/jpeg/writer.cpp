#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files/jpeg.hpp"
#include "core/files/jpeg/libjpeg.hpp"
#include "core/files/jpeg/segments.hpp"

// After jpeglib.h.
#include <jerror.h>

namespace pixelbench {
namespace {

/// Collects the file block by block, so that no more memory is touched than the file takes.
struct Destination : jpeg_destination_mgr {
    Destination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr codec) { drain(codec, 0); };
        empty_output_buffer = [](j_compress_ptr codec) -> boolean {
            drain(codec, block_bytes);
            return TRUE;
        };
        term_destination = [](j_compress_ptr codec) { drain(codec, block_bytes - codec->dest->free_in_buffer); };
    }

    static void drain(j_compress_ptr codec, std::size_t count) {
        auto& self = *static_cast<Destination*>(codec->dest);
        self.next_output_byte = self.block.data();
        self.free_in_buffer = block_bytes;
        try {
            self.file.append(reinterpret_cast<const char*>(self.block.data()), count);
            return;
        } catch (const std::bad_alloc&) {
            self.file.clear();
        }
        ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
    }

    static constexpr std::size_t block_bytes = 64 << 10;
    std::array<JOCTET, block_bytes> block;
    std::string file;
};

/// Writes the header, and leaves the rest to `finish`, which must hold nothing that has a destructor.
template <class Finish>
std::string compress(const Format& format, const ImageMetadata& metadata, const SaveOptions& options,
                     std::size_t likely_bytes, const Finish& finish) {
    const JpegSegments segments(metadata);
    JpegErrors errors;
    Destination destination;
    destination.file.reserve(likely_bytes + segments.bytes() + 1024);
    jpeg_compress_struct codec{.err = &errors};
    const auto failure = errors.failure_of(codec, [&] {
        jpeg_create_compress(&codec);
        codec.dest = &destination;
        codec.image_width = format.width;
        codec.image_height = format.height;
        codec.input_components = format.channels;
        codec.in_color_space = format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&codec);
        jpeg_set_quality(&codec, options.jpeg_quality(), TRUE);
        codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor =
            options.halves_colour() && format.channels == 3 ? 2 : 1;
        segments.start_file(codec);
        finish(codec);
    });
    jpeg_destroy_compress(&codec);
    if (failure) throw Error(fmt::format("JPEG encoding failed ({})", *failure));
    return std::move(destination.file);
}

}  // namespace

std::string encode_jpeg(const Image& image, const ImageMetadata& metadata, const SaveOptions& options) {
    const Format& format = image.format();
    return compress(format, metadata, options, format.bytes() / 4, [&](jpeg_compress_struct& codec) {
        std::array<JSAMPROW, 16> rows{};
        for (int y = 0; y < format.height;) {
            const int count = std::min<int>(rows.size(), format.height - y);
            for (int i = 0; i < count; ++i) rows[i] = image.row<JSAMPLE>(y + i);
            y += static_cast<int>(jpeg_write_scanlines(&codec, rows.data(), count));
        }
        jpeg_finish_compress(&codec);
    });
}

std::string wrap_jpeg(std::string_view stream, const Format& format, const ImageMetadata& metadata,
                      const SaveOptions& options) {
    std::string file = compress(format, metadata, options, stream.size(), [](jpeg_compress_struct& codec) {
        // The first call writes the tables and the scan's header, even for no row.
        JSAMPROW none = nullptr;
        jpeg_write_scanlines(&codec, &none, 0);
        codec.dest->term_destination(&codec);
    });
    file.append(stream).append("\xff\xd9");
    return file;
}

}  // namespace pixelbench
