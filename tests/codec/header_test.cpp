#include <map>

#include "core/error.hpp"
#include "kernels/codec/jpeg/markers.hpp"
#include "kernels/codec/jpeg/packet.hpp"
#include "tests/codec/checks.hpp"
#include "tests/codec/mutations.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

/// By the header, or else by the packer.
Refusal host_refusal(const Bytes& file) {
    const Header header = read_header(file);
    if (header.refusal != Refusal::none) return header.refusal;
    Bytes packet(packet_bound(header));
    const Packed packed = write_packet(header, file, packet);
    EXPECT_LE(packed.bytes, packet.size());
    return packed.refusal;
}

Bytes adjusted(const std::function<void(jpeg_compress_struct&)>& adjust) {
    return Example{Content::photo, 40, 30, {.adjust = adjust}}.file();
}

/// With bytes replaced from `offset` on, counted from a segment's 0xff.
Bytes patched(int marker, int offset, std::initializer_list<int> bytes) {
    Bytes file = adjusted({});
    std::size_t position = find_segment(file, marker) + offset;
    for (const int byte : bytes) file.at(position++) = static_cast<std::byte>(byte);
    return file;
}

TEST(JpegHeader, GivesTheLayout) {
    for (const Sampling sampling : all_samplings) {
        const Example example{Content::photo, 301, 17, {sampling, 75, false, 7}};
        const Bytes file = example.file();
        const Header header = read_header(file);
        ASSERT_EQ(header.refusal, Refusal::none);
        EXPECT_EQ(header.layout, example.layout());
        EXPECT_EQ(header.restart_interval, 7);
        EXPECT_EQ(header.stream_bytes, stream_of(file).size() + 2);
    }
}

TEST(JpegHeader, NamesWhatOnlyTheCpuDecodes) {
    const auto reason = [](const Bytes& file) { return reason_of(host_refusal(file)); };
    EXPECT_EQ(reason({}), "not JPEG");
    EXPECT_EQ(reason(Bytes(100, std::byte{'P'})), "not JPEG");
    EXPECT_EQ(reason(adjusted([](auto& state) { jpeg_simple_progression(&state); })), "progressive");
    EXPECT_EQ(reason(patched(marker::baseline_frame, 1, {0xc9})), "arithmetic coding");
    EXPECT_EQ(reason(patched(marker::baseline_frame, 1, {0xc3})), "lossless or hierarchical");
    EXPECT_EQ(reason(patched(marker::baseline_frame, 4, {12})), "12-bit");
    EXPECT_EQ(reason(patched(marker::baseline_frame, 5, {0xff, 0xff})), "too large");
    for (const int luma_factors : {0x12, 0x41, 0x32}) {
        EXPECT_EQ(reason(patched(marker::baseline_frame, 11, {luma_factors})), "other sampling");
    }
    EXPECT_EQ(reason(patched(marker::baseline_frame, 14, {0x21})), "other sampling");
    EXPECT_EQ(reason(libjpeg_encode({1, 1, 4, {1, 2, 3, 4}}, {Sampling::ycc444})), "CMYK");

    static constexpr std::array<jpeg_scan_info, 2> scans{{{1, {0}, 0, 63}, {2, {1, 2}, 0, 63}}};
    const auto in_two_scans = [](jpeg_compress_struct& state) {
        state.scan_info = scans.data();
        state.num_scans = scans.size();
    };
    EXPECT_EQ(reason(adjusted(in_two_scans)), "several scans");
}

TEST(JpegHeader, TellsTheColourSpaceAsLibjpegDoes) {
    for (const J_COLOR_SPACE space : {JCS_RGB, JCS_YCbCr}) {
        for (const bool jfif : {false, true}) {
            for (const bool adobe : {false, true}) {
                const Bytes file = adjusted([&](jpeg_compress_struct& state) {
                    jpeg_set_colorspace(&state, space);
                    state.write_JFIF_header = jfif ? TRUE : FALSE;
                    state.write_Adobe_marker = adobe ? TRUE : FALSE;
                });
                EXPECT_EQ(host_refusal(file), space == JCS_RGB && !jfif ? Refusal::other_colour_space : Refusal::none);
            }
        }
    }
}

TEST(JpegHeader, RefusesWhatLibjpegComplainsOf) {
    const std::map<std::string, Bytes> files{
        {"JFIF version", patched(marker::jfif, 9, {2})},
        {"segment length", patched(marker::jfif, 2, {0, 15})},
        {"no height", patched(marker::baseline_frame, 5, {0, 0})},
        {"more pixels than the stream can hold", patched(marker::baseline_frame, 5, {0xf0, 0, 0xf0, 0})},
        {"missing steps", patched(marker::baseline_frame, 12, {2})},
        {"too many short codes", patched(marker::huffman_tables, 5, {1, 2, 3})},
        {"code of all ones", patched(marker::huffman_tables, 12, {2, 0})},
        {"DC symbol", patched(marker::huffman_tables, 21, {16})},
        {"unknown component", patched(marker::start_of_scan, 5, {9})},
        {"missing table", patched(marker::start_of_scan, 6, {0x22})},
        {"partial scan", patched(marker::start_of_scan, 12, {62})},
        {"marker in the stream", patched(marker::start_of_scan, 30, {0xff, 0xd0})}};
    for (const auto& [name, file] : files) {
        EXPECT_FALSE(libjpeg_decode(file)) << name;
        EXPECT_EQ(host_refusal(file), Refusal::damaged) << name;
    }
}

TEST(JpegPacket, NeedsRestartMarkersInOrder) {
    Bytes file = Example{Content::photo, 64, 64, {.restart_interval = 1}}.file();
    ASSERT_EQ(host_refusal(file), Refusal::none);
    const std::array third{std::byte{marker::prefix}, std::byte{marker::first_restart + 2}};
    std::ranges::search(file, third).back() = std::byte{marker::first_restart + 3};
    EXPECT_EQ(host_refusal(file), Refusal::damaged);
}

TEST(JpegPacket, IsRefusedForAFileCutAnywhere) {
    const Bytes file = Example{Content::noise, 33, 20, {.restart_interval = 2}}.file();
    for (std::size_t size = 2; size < file.size(); ++size) {
        EXPECT_EQ(host_refusal({file.data(), file.data() + size}), Refusal::damaged) << size;
    }
}

TEST(JpegPacket, IsNotWrittenIntoTooLittleMemory) {
    const Bytes file = adjusted({});
    const Header header = read_header(file);
    Bytes packet(packet_bound(header) - 1);
    EXPECT_THROW(write_packet(header, file, packet), Error);
}

TEST(JpegPacket, KeepsToItsBoundForMutatedFiles) {
    int accepted = 0;
    for (int number = 0; number < 100; ++number) {
        const Bytes sound = drawn_example(number).file();
        std::mt19937 random(number);
        for (int attempt = 0; attempt < 100; ++attempt) {
            if (host_refusal(mutated(sound, random)) == Refusal::none) ++accepted;
        }
    }
    EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace pixelbench::kernels::jpeg
