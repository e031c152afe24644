#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pixelbench::kernels::jpeg {

/// The AC symbol that skips sixteen zeros.
inline constexpr int sixteen_zeros = 0xf0;

struct HuffmanCode {
    int symbol = 0;
    int length = 0;
    int bits = 0;
};

/// As a file states it.
struct HuffmanTable {
    /// How many codes have 1 to 16 bits; 256 in all at most.
    std::array<std::uint8_t, 16> counts{};
    std::array<std::uint8_t, 256> symbols{};

    /// False if the codes do not fit their lengths, or one is all ones, which is what pads a stream.
    [[nodiscard]] bool is_prefix_code() const;
    /// In rising order.
    [[nodiscard]] std::vector<HuffmanCode> codes() const;
};

/// The typical tables of ITU-T T.81, annex K.
HuffmanTable standard_dc_table(bool chroma);
HuffmanTable standard_ac_table(bool chroma);

}  // namespace pixelbench::kernels::jpeg
