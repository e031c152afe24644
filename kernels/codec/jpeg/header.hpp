#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/codec/jpeg/huffman.hpp"
#include "kernels/codec/jpeg/layout.hpp"
#include "kernels/codec/jpeg/refusal.hpp"

namespace pixelbench::kernels::jpeg {

/// Positions in a stream are 32-bit counts of bits.
inline constexpr std::size_t longest_stream_bytes = std::size_t{1} << 28U;

struct ComponentTables {
    /// Quantisation steps, in zigzag order.
    std::array<std::uint16_t, 64> steps{};
    HuffmanTable dc;
    HuffmanTable ac;
};

/// What a file says before its stream.
struct Header {
    /// The rest means something only if this is none.
    Refusal refusal = Refusal::none;
    Layout layout;
    std::array<ComponentTables, 3> tables;
    /// MCUs from one restart to the next; all of them in a file without restarts.
    int restart_interval = 0;
    /// Where the stream starts in the file, and the bytes from there to the file's end.
    std::size_t stream_offset = 0;
    std::size_t stream_bytes = 0;

    /// The parts into which restart markers divide the stream.
    [[nodiscard]] int segments() const { return divide_up(layout.mcus(), restart_interval); }
};

/// Takes any bytes, on any thread. Refuses whatever libjpeg would warn about.
Header read_header(std::span<const std::byte> file);

}  // namespace pixelbench::kernels::jpeg
