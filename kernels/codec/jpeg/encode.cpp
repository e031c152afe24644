#include "kernels/codec/jpeg/encode.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "kernels/codec/jpeg/common.cl.hpp"
#include "kernels/codec/jpeg/compress.cl.hpp"
#include "kernels/codec/jpeg/encoding_tables.hpp"
#include "kernels/codec/jpeg/from_pixels.cl.hpp"
#include "kernels/codec/jpeg/stuffing.cl.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

/// Whole warps of each of the six blocks of a 4:2:0 MCU, within 32 KiB of local memory.
constexpr int encoding_threads = 192;
constexpr int stuffing_threads = 128;
/// Each group of the stuffing kernels sums what lies before it, so their number is bounded.
constexpr int most_stuffing_groups = 1024;

/// A DC difference takes 22 bits at most, and an AC coefficient 26.
constexpr std::size_t most_block_words = divide_up(22 + 63 * 26, 32);
/// Up to this size every chunk gets room for the worst case, which saves the launch that clears a shared count.
constexpr std::size_t most_reserved_words = std::size_t{1} << 20U;
constexpr std::size_t word = sizeof(std::uint32_t);

void check(const Layout& layout, const Format& format, int quality) {
    if (quality < 1 || quality > 100) throw UsageError(fmt::format("JPEG quality is 1 to 100, not {}", quality));
    if (layout.sampling == Sampling::ycc422) throw UsageError("a device writes JPEG as grey, 4:4:4 or 4:2:0");
    if (format != layout.format() || std::max(format.width, format.height) > longest_side) {
        throw UsageError(
            fmt::format("a {} JPEG cannot hold {}", layout.components() == 1 ? "grey" : "colour", describe(format)));
    }
}

}  // namespace

std::size_t stream_bound(const Layout& layout) {
    // Stuffing may double each byte.
    return 2 * most_block_words * word * layout.blocks();
}

void record_encode(Recorder& recorder, const EncodeSettings& settings, std::size_t capacity, const Buffer* status) {
    const View& image = recorder.inputs[0];
    const Layout layout{image.format.width, image.format.height, settings.sampling};
    check(layout, image.format, settings.quality);
    capacity = std::min(capacity, largest_encode_capacity);

    const int threads = std::min(encoding_threads, recorder.device.max_threads());
    const int chunk_mcus = threads / layout.mcu_blocks() - 1;
    if (chunk_mcus < 1) throw Error(fmt::format("work-groups of {} threads are too small to write JPEG", threads));
    const int chunks = divide_up(layout.mcus(), chunk_mcus);
    const std::size_t worst_chunk_words = most_block_words * chunk_mcus * layout.mcu_blocks() + 1;
    const bool is_reserved = worst_chunk_words * chunks <= most_reserved_words;
    const std::size_t pool_words = is_reserved ? worst_chunk_words * chunks : capacity / word + chunks;
    const Buffer* pool = recorder.scratch(pool_words * word);
    const Buffer* places = recorder.scratch(chunks * 2 * word);

    const int chunks_each = divide_up(chunks, most_stuffing_groups);
    const int groups = divide_up(chunks, chunks_each);
    const Buffer* totals = recorder.scratch(groups * 2 * word);
    const auto launch_stuffing = [&](const char* entry, int count, std::vector<KernelArgument> arguments) {
        recorder.launch({fmt::format("{}{}", codec_jpeg_common_source, codec_jpeg_stuffing_source),
                         {},
                         entry,
                         {count, 1, 1},
                         std::min(stuffing_threads, threads),
                         std::move(arguments)});
    };

    // Until the last launch the status counts the words taken from the pool.
    if (!is_reserved) launch_stuffing("clear_count", 1, {status});
    recorder.launch(
        {fmt::format("{}{}{}", codec_jpeg_common_source, codec_jpeg_from_pixels_source, codec_jpeg_compress_source),
         {{"AC_START", std::to_string(encoding_ac_start)},
          {"DC_START", std::to_string(encoding_dc_start)},
          {"TABLE_SIZE", std::to_string(encoding_table_size)}},
         "compress_chunks",
         {chunks, 1, 1},
         threads,
         {image.buffer, static_cast<int>(image.format.pitch()), layout.width, layout.height, layout.mcus_across(),
          layout.mcus(), layout.mcu_blocks(), recorder.constant(make_encoding_tables(settings.quality)), pool,
          static_cast<int>(pool_words), is_reserved ? static_cast<int>(worst_chunk_words) : 0, status, places}});
    launch_stuffing("measure_chunks", groups, {pool, places, chunks, chunks_each, totals});
    launch_stuffing("stuff_chunks", groups,
                    {pool, places, chunks, chunks_each, totals, groups, recorder.output.buffer,
                     static_cast<int>(capacity), status});
}

}  // namespace pixelbench::kernels::jpeg
