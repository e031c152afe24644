#include "kernels/codec/jpeg/decode.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "kernels/codec/jpeg/common.cl.hpp"
#include "kernels/codec/jpeg/find_blocks.cl.hpp"
#include "kernels/codec/jpeg/header.hpp"
#include "kernels/codec/jpeg/inverse_transform.cl.hpp"
#include "kernels/codec/jpeg/packet_format.hpp"
#include "kernels/codec/jpeg/symbols.cl.hpp"
#include "kernels/codec/jpeg/to_rgb.cl.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

/// These keep each kernel within the 32 KiB of local memory that OpenCL promises.
constexpr int piece_threads = 256;
constexpr int decoding_threads = 128;
/// One in this many threads of a group decodes a piece of the group before, to fall into step in time.
constexpr int run_up_share = 8;

Defines packet_defines() {
    const auto word = [](std::size_t offset) { return std::to_string(offset / sizeof(std::uint32_t)); };
    const auto flat_word = [&](std::size_t offset) { return word(offsetof(PacketHead, flat) + offset); };
    const auto number = [](Refusal refusal) { return fmt::format("{}u", static_cast<std::uint32_t>(refusal)); };
    return {{"PIECE_BITS", std::to_string(piece_bits)},
            {"RUN_UP_SHARE", std::to_string(run_up_share)},
            {"SHORT_CODE_BITS", std::to_string(short_code_bits)},
            {"INVALID_ENTRY", std::to_string(invalid_entry)},
            {"AT_SIZE_SIGNATURE", word(offsetof(PacketHead, size_signature))},
            {"AT_SAMPLING_SIGNATURE", word(offsetof(PacketHead, sampling_signature))},
            {"AT_WORDS", word(offsetof(PacketHead, words))},
            {"AT_BOUNDS_START", word(offsetof(PacketHead, bounds_start))},
            {"AT_STREAM_START", word(offsetof(PacketHead, stream_start))},
            {"AT_STREAM_BITS", word(offsetof(PacketHead, stream_bits))},
            {"AT_SEGMENTS", word(offsetof(PacketHead, segments))},
            {"AT_RESTART_INTERVAL", word(offsetof(PacketHead, restart_interval))},
            {"AT_FLAT_PERIOD", flat_word(offsetof(FlatPattern, period))},
            {"AT_FLAT_REPEAT", flat_word(offsetof(FlatPattern, repeat))},
            {"AT_FLAT_SYMBOL_PHASES", flat_word(offsetof(FlatPattern, symbol_phases))},
            {"AT_FLAT_WORDS", flat_word(offsetof(FlatPattern, words))},
            {"AT_FLAT_STATES", flat_word(offsetof(FlatPattern, states))},
            {"AT_FLAT_BLOCKS_BEFORE", flat_word(offsetof(FlatPattern, blocks_before))},
            {"AT_STEPS", word(offsetof(PacketHead, steps))},
            {"AT_SHORT_CODES", word(offsetof(PacketHead, short_codes))},
            {"AT_LONG_CODES", word(sizeof(PacketHead))},
            {"OUT_OF_RANGE", number(Refusal::out_of_range)},
            {"DAMAGED", number(Refusal::damaged)},
            {"DID_NOT_CONVERGE", number(Refusal::did_not_converge)},
            {"WRONG_PACKET", number(Refusal::wrong_packet)}};
}

/// Returns the index: for each block, its first bit and the running sum of its component's DC differences.
const Buffer* record_finding(Recorder& recorder, const Layout& layout, std::size_t capacity, const Buffer* status) {
    const int threads = std::min(piece_threads, recorder.device.max_threads());
    const std::size_t stream_bits = 8 * std::min(capacity - sizeof(PacketHead), longest_stream_bytes);
    const std::size_t pieces = divide_up<std::size_t>(stream_bits, piece_bits);
    const int groups = divide_up(static_cast<int>(pieces), threads - threads / run_up_share);

    constexpr std::size_t word = sizeof(std::uint32_t);
    const Buffer* packet = recorder.inputs[0].buffer;
    const Buffer* starts = recorder.scratch(pieces * word);
    const Buffer* tallies = recorder.scratch(pieces * 4 * word);
    const Buffer* group_ends = recorder.scratch(groups * word);
    const Buffer* group_tallies = recorder.scratch(groups * 4 * word);
    const Buffer* index = recorder.scratch(layout.blocks() * 2 * word);

    const auto launch = [&](const char* entry, int count, std::initializer_list<KernelArgument> more) {
        std::vector<KernelArgument> arguments{packet, status,  layout.luma_blocks(), layout.mcu_blocks(),
                                              starts, tallies, group_tallies};
        arguments.insert(arguments.end(), more);
        recorder.launch(
            {fmt::format("{}{}{}", codec_jpeg_common_source, codec_jpeg_symbols_source, codec_jpeg_find_blocks_source),
             packet_defines(),
             entry,
             {count, 1, 1},
             threads,
             std::move(arguments)});
    };
    launch("settle_groups", groups,
           {group_ends, static_cast<int>(size_signature(layout)), static_cast<int>(sampling_signature(layout)),
            static_cast<std::int64_t>(capacity / word)});
    if (groups > 1) launch("join_groups", 1, {group_ends});
    launch("index_blocks", groups, {index, layout.blocks()});
    return index;
}

}  // namespace

void record_decode(Recorder& recorder, const Layout& layout, std::size_t packet_capacity, const Buffer* status) {
    const View& output = recorder.output;
    if (output.format != layout.format() || std::max(layout.width, layout.height) > longest_side) {
        throw Error(
            fmt::format("a JPEG of {} cannot be decoded to {}", describe(layout.format()), describe(output.format)));
    }
    if (packet_capacity <= sizeof(PacketHead)) {
        throw Error(fmt::format("no JPEG packet fits in {} bytes", packet_capacity));
    }
    const Buffer* index = record_finding(recorder, layout, packet_capacity, status);

    const int threads = std::min(decoding_threads, recorder.device.max_threads());
    const bool is_grey = layout.sampling == Sampling::grey;
    const auto pitch = static_cast<int>(output.format.pitch());
    const Buffer* planes = is_grey ? output.buffer : recorder.scratch(std::size_t{64} * layout.blocks());
    const int groups = divide_up(layout.mcus() * layout.luma_blocks(), threads) +
                       (layout.components() - 1) * divide_up(layout.mcus(), threads);
    recorder.launch(
        {fmt::format("{}{}{}", codec_jpeg_common_source, codec_jpeg_symbols_source,
                     codec_jpeg_inverse_transform_source),
         packet_defines(),
         "decode_blocks",
         {groups, 1, 1},
         threads,
         {recorder.inputs[0].buffer, status, index, planes,
          is_grey ? pitch : 8 * layout.luma_across() * layout.mcus_across(), layout.height, layout.mcus_across(),
          layout.mcus(), layout.luma_across(), layout.luma_down(), layout.mcu_blocks()}});
    if (is_grey) return;

    const int runs = divide_up(layout.width, 8) * layout.height;
    recorder.launch({fmt::format("{}{}", codec_jpeg_common_source, codec_jpeg_to_rgb_source),
                     {},
                     "planes_to_rgb",
                     {divide_up(runs, threads), 1, 1},
                     threads,
                     {planes, output.buffer, pitch, layout.width, layout.height, layout.mcus_across(), layout.mcus(),
                      layout.luma_across(), layout.luma_down()}});
}

}  // namespace pixelbench::kernels::jpeg
