#include "tests/codec/libjpeg.hpp"

#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "kernels/codec/jpeg/markers.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

jpeg_error_mgr throwing_errors() {
    jpeg_error_mgr errors{};
    jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr state) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        state->err->format_message(state, message.data());
        throw Error(message.data());
    };
    errors.emit_message = [](j_common_ptr state, int level) {
        if (level < 0) state->err->error_exit(state);
    };
    return errors;
}

}  // namespace

Bytes libjpeg_encode(const Pixels& pixels, const FileSettings& settings) {
    jpeg_error_mgr errors = throwing_errors();
    jpeg_compress_struct state{.err = &errors};
    jpeg_create_compress(&state);
    const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&state, jpeg_destroy_compress);
    unsigned char* written = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&state, &written, &size);
    state.image_width = pixels.width;
    state.image_height = pixels.height;
    state.input_components = pixels.channels;
    state.in_color_space = pixels.channels == 1 ? JCS_GRAYSCALE : pixels.channels == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, settings.quality, TRUE);
    state.dct_method = JDCT_ISLOW;
    const Layout layout{.sampling = settings.sampling};
    state.comp_info[0].h_samp_factor = layout.luma_across();
    state.comp_info[0].v_samp_factor = layout.luma_down();
    state.optimize_coding = settings.optimised ? TRUE : FALSE;
    state.restart_interval = settings.restart_interval;
    if (settings.adjust) settings.adjust(state);

    jpeg_start_compress(&state, TRUE);
    for (std::size_t y = 0; y < state.image_height; ++y) {
        auto* row = const_cast<JSAMPLE*>(&pixels.samples[y * pixels.width * pixels.channels]);
        jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
    const std::unique_ptr<std::byte, decltype(&std::free)> file(reinterpret_cast<std::byte*>(written), std::free);
    return {file.get(), file.get() + size};
}

std::optional<Pixels> libjpeg_decode(const Bytes& file) {
    jpeg_error_mgr errors = throwing_errors();
    jpeg_decompress_struct state{.err = &errors};
    jpeg_create_decompress(&state);
    const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(&state,
                                                                                            jpeg_destroy_decompress);
    try {
        jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_read_header(&state, TRUE);
        state.dct_method = JDCT_ISLOW;
        jpeg_start_decompress(&state);
        Pixels pixels{static_cast<int>(state.output_width), static_cast<int>(state.output_height),
                      state.output_components};
        const std::size_t row_bytes = static_cast<std::size_t>(pixels.width) * pixels.channels;
        while (state.output_scanline < state.output_height) {
            // Row by row, since a header may claim gigabytes.
            pixels.samples.resize(pixels.samples.size() + row_bytes);
            JSAMPLE* row = &pixels.samples[row_bytes * state.output_scanline];
            jpeg_read_scanlines(&state, &row, 1);
        }
        jpeg_finish_decompress(&state);
        return pixels;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::size_t segment_end(const Bytes& file, std::size_t start) {
    return start + 2 + 256 * std::to_integer<std::size_t>(file.at(start + 2)) +
           std::to_integer<std::size_t>(file.at(start + 3));
}

std::size_t find_segment(const Bytes& file, int marker) {
    std::size_t start = 2;
    while (std::to_integer<int>(file.at(start + 1)) != marker) start = segment_end(file, start);
    return start;
}

Bytes stream_of(const Bytes& file) {
    return {file.data() + segment_end(file, find_segment(file, marker::start_of_scan)), file.data() + file.size() - 2};
}

}  // namespace pixelbench::kernels::jpeg
