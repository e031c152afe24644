#include "kernels/codec/jpeg/packet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "kernels/codec/jpeg/decoding_tables.hpp"
#include "kernels/codec/jpeg/markers.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);
/// Kernels load the stream 16 bytes at a time.
constexpr std::size_t stream_alignment = 16;

std::size_t bounds_offset(const Header& header) {
    return sizeof(PacketHead) + long_code_bytes(header);
}

std::size_t stream_offset(const Header& header) {
    return round_up(bounds_offset(header) + (header.segments() + 2) * word_bytes, stream_alignment);
}

std::size_t padded(std::size_t stream_bytes) {
    return round_up(stream_bytes + stream_padding, stream_alignment);
}

struct Segment {
    std::size_t bytes = 0;
    /// The marker that ends it; 0 if there is no proper one.
    int marker = 0;
};

/// Copies `rest` up to the next marker, less the zero that follows each 0xff, and moves `rest` past that marker.
Segment unstuff(std::span<const std::byte>& rest, std::byte* to) {
    Segment segment;
    while (!rest.empty()) {
        const auto* prefix = static_cast<const std::byte*>(std::memchr(rest.data(), marker::prefix, rest.size()));
        if (prefix == nullptr) break;
        const std::size_t plain = prefix - rest.data();
        std::memcpy(to + segment.bytes, rest.data(), plain + 1);
        segment.bytes += plain;
        std::size_t next = plain + 1;
        while (next < rest.size() && rest[next] == std::byte{marker::prefix}) ++next;
        if (next == rest.size()) break;
        segment.marker = std::to_integer<int>(rest[next]);
        rest = rest.subspan(next + 1);
        // Only a marker may have more than one 0xff before it.
        if (segment.marker != 0 || next > plain + 1) break;
        ++segment.bytes;
    }
    return segment;
}

}  // namespace

std::size_t packet_bound(const Header& header) {
    return stream_offset(header) + padded(header.stream_bytes);
}

Packed write_packet(const Header& header, std::span<const std::byte> file, std::span<std::byte> packet) {
    if (header.refusal != Refusal::none) return {header.refusal};
    if (file.size() != header.stream_offset + header.stream_bytes) throw Error("a JPEG header is of another file");
    if (packet.size() < packet_bound(header)) {
        throw Error(fmt::format("a JPEG packet needs {} bytes and has {}", packet_bound(header), packet.size()));
    }
    const std::size_t bounds = bounds_offset(header);
    const std::size_t stream = stream_offset(header);
    std::fill_n(packet.begin(), stream, std::byte{});

    std::span<const std::byte> rest = file.subspan(header.stream_offset);
    const int segments = header.segments();
    std::size_t stream_bytes = 0;
    const auto set_bound = [&](int index) {
        const auto bit = static_cast<std::uint32_t>(8 * stream_bytes);
        std::memcpy(&packet[bounds + index * word_bytes], &bit, word_bytes);
    };
    for (int index = 0; index < segments; ++index) {
        const Segment segment = unstuff(rest, &packet[stream + stream_bytes]);
        const int expected = index + 1 < segments ? marker::first_restart + index % 8 : marker::end_of_image;
        if (segment.bytes == 0 || segment.marker != expected) return {Refusal::damaged};
        stream_bytes += segment.bytes;
        set_bound(index + 1);
    }
    set_bound(segments + 1);
    const std::size_t bytes = stream + padded(stream_bytes);
    std::ranges::fill(packet.first(bytes).subspan(stream + stream_bytes), std::byte{});

    PacketHead head{.size_signature = size_signature(header.layout),
                    .sampling_signature = sampling_signature(header.layout),
                    .words = static_cast<std::uint32_t>(bytes / word_bytes),
                    .bounds_start = static_cast<std::uint32_t>(bounds / word_bytes),
                    .stream_start = static_cast<std::uint32_t>(stream / word_bytes),
                    .stream_bits = static_cast<std::uint32_t>(8 * stream_bytes),
                    .segments = static_cast<std::uint32_t>(segments),
                    .restart_interval = static_cast<std::uint32_t>(header.restart_interval)};
    const std::vector<std::uint16_t> long_codes = make_decoding_tables(header, head);
    std::ranges::copy(std::as_bytes(std::span(long_codes)), packet.begin() + sizeof(head));
    std::memcpy(packet.data(), &head, sizeof(head));
    return {Refusal::none, bytes};
}

}  // namespace pixelbench::kernels::jpeg
