#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/codec/jpeg/layout.hpp"

namespace pixelbench::kernels::jpeg {

/// A thread decodes one piece of the stream.
inline constexpr int piece_bits = 512;
/// Zeros after the stream: a block that starts at its very end may read 64 symbols of 31 bits, and some words ahead.
inline constexpr std::size_t stream_padding = 288;

/// A code's first bits choose an entry of a short table; for a longer code that entry names a table for the rest.
inline constexpr int short_code_bits = 9;
inline constexpr int long_table_entries = 1 << (16 - short_code_bits);

/// An entry: bits of code and value together, bits of the value, and how far the position in the block moves.
constexpr std::uint16_t code_entry(int length, int value_bits, int advance) {
    return length + value_bits * 32 + advance * 512;
}
constexpr std::uint16_t link_entry(int long_table) {
    return long_table * 32;
}
/// For bits that are no code. It is longer than a segment's padding, and puts a value beyond the block's end.
inline constexpr std::uint16_t invalid_entry = code_entry(16, 1, 127);

/// Where a decoder stands: bits past a piece's start, block in the MCU, coefficient in the block.
constexpr std::uint32_t decoder_state(int overhang, int block, int coefficient) {
    return overhang + block * 32 + coefficient * 256;
}

inline constexpr int longest_flat_period = 64;

/// The bits of an MCU that repeats the colour of the one before. A phase is a position in those bits.
struct FlatPattern {
    /// Its length; 0 if the tables have no such MCU, or only a long one.
    std::uint32_t period = 0;
    /// The least rotation that gives the same bits again.
    std::uint32_t repeat = 0;
    /// Of each block's two symbols.
    std::array<std::uint32_t, 12> symbol_phases{};
    /// By phase: the next 32 bits; the state at the next symbol; the blocks that start earlier.
    std::array<std::uint32_t, longest_flat_period> words{};
    std::array<std::uint32_t, longest_flat_period> states{};
    std::array<std::uint32_t, longest_flat_period> blocks_before{};
};

/// A packet is this, the tables of long codes, the segments' bounds, and the stream without stuffing or markers.
struct PacketHead {
    /// Zero until the packet is complete.
    std::uint32_t size_signature = 0;
    std::uint32_t sampling_signature = 0;
    /// The packet's length, and where its parts start, in 32-bit words.
    std::uint32_t words = 0;
    /// Each segment's first bit, and then twice the stream's length.
    std::uint32_t bounds_start = 0;
    std::uint32_t stream_start = 0;
    std::uint32_t stream_bits = 0;
    std::uint32_t segments = 0;
    std::uint32_t restart_interval = 0;
    FlatPattern flat;
    std::array<std::array<std::uint32_t, 64>, 3> steps{};
    /// DC and AC of each component.
    alignas(16) std::array<std::array<std::uint16_t, 1 << short_code_bits>, 6> short_codes{};
};

constexpr std::uint32_t size_signature(const Layout& layout) {
    return static_cast<std::uint32_t>(layout.width) << 16U | static_cast<std::uint32_t>(layout.height);
}
constexpr std::uint32_t sampling_signature(const Layout& layout) {
    return 0x4a504700U + static_cast<std::uint32_t>(layout.sampling);
}

}  // namespace pixelbench::kernels::jpeg
