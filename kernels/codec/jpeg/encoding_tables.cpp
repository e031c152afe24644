#include "kernels/codec/jpeg/encoding_tables.hpp"

#include <algorithm>
#include <array>

#include "kernels/codec/jpeg/huffman.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

/// Quantisation steps at quality 50, row by row, from ITU-T T.81, annex K.
constexpr std::array<int, 64> luma_steps{16, 11, 10, 16, 24,  40,  51,  61,   //
                                         12, 12, 14, 19, 26,  58,  60,  55,   //
                                         14, 13, 16, 24, 40,  57,  69,  56,   //
                                         14, 17, 22, 29, 51,  87,  80,  62,   //
                                         18, 22, 37, 56, 68,  109, 103, 77,   //
                                         24, 35, 55, 64, 81,  104, 113, 92,   //
                                         49, 64, 78, 87, 103, 121, 120, 101,  //
                                         72, 92, 95, 98, 112, 100, 103, 99};
constexpr std::array<int, 16> chroma_corner{17, 18, 24, 47,  //
                                            18, 21, 26, 66,  //
                                            24, 26, 56, 99,  //
                                            47, 66, 99, 99};

int step_of(bool chroma, int row, int column, int quality) {
    const int chroma_step = row < 4 && column < 4 ? chroma_corner[4 * row + column] : 99;
    const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    return std::clamp(((chroma ? chroma_step : luma_steps[8 * row + column]) * percent + 50) / 100, 1, 255);
}

/// The DCT leaves coefficients eight times too large, and libjpeg rounds halves away from zero. The excess makes
/// rounding to the nearest do that: it outweighs the factor's own error, yet adds less than 1/8 to a coefficient.
float factor_of(int step) {
    constexpr double excess = 1.0 / (1 << 18);
    return static_cast<float>((1 + excess) / (8 * step));
}

void enter_codes(const HuffmanTable& table, float* by_symbol) {
    for (const HuffmanCode& code : table.codes()) {
        by_symbol[code.symbol] = static_cast<float>(code.bits * 32 + code.length);
    }
}

}  // namespace

std::vector<float> make_encoding_tables(int quality) {
    std::vector<float> numbers(2 * encoding_table_size);
    for (const bool chroma : {false, true}) {
        float* table = &numbers[chroma ? encoding_table_size : 0];
        for (int i = 0; i < 64; ++i) table[i] = factor_of(step_of(chroma, i / 8, i % 8, quality));
        enter_codes(standard_ac_table(chroma), table + encoding_ac_start);
        enter_codes(standard_dc_table(chroma), table + encoding_dc_start);
    }
    return numbers;
}

}  // namespace pixelbench::kernels::jpeg
