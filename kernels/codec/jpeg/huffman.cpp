#include "kernels/codec/jpeg/huffman.hpp"

#include <algorithm>
#include <numeric>

namespace pixelbench::kernels::jpeg {
namespace {

/// The standard AC tables give every other pair of run and size a code of 16 bits, in rising order.
HuffmanTable with_rare_symbols(HuffmanTable table) {
    const auto frequent_end = table.symbols.begin() + std::accumulate(table.counts.begin(), table.counts.end(), 0);
    auto next = frequent_end;
    for (int run = 0; run < 16; ++run) {
        for (int size = 1; size <= 10; ++size) {
            const int symbol = run * 16 + size;
            if (std::find(table.symbols.begin(), frequent_end, symbol) == frequent_end) *next++ = symbol;
        }
    }
    table.counts.back() = next - frequent_end;
    return table;
}

}  // namespace

bool HuffmanTable::is_prefix_code() const {
    int unused = 1;
    for (const int count : counts) {
        unused = 2 * unused - count;
        if (unused <= 0) return false;
    }
    return true;
}

std::vector<HuffmanCode> HuffmanTable::codes() const {
    std::vector<HuffmanCode> all;
    all.reserve(symbols.size());
    int bits = 0;
    for (int length = 1; length <= 16; ++length, bits *= 2) {
        for (int i = 0; i < counts[length - 1]; ++i) all.push_back({symbols[all.size()], length, bits++});
    }
    return all;
}

HuffmanTable standard_dc_table(bool chroma) {
    HuffmanTable table = chroma ? HuffmanTable{{0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1}}  //
                                : HuffmanTable{{0, 1, 5, 1, 1, 1, 1, 1, 1}};
    std::iota(table.symbols.begin(), table.symbols.begin() + 12, 0);
    return table;
}

HuffmanTable standard_ac_table(bool chroma) {
    static const HuffmanTable for_luma =
        with_rare_symbols({{0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1},
                           {0x01, 0x02, 0x03, 0x00, 0x04, 0x11, 0x05, 0x12, 0x21, 0x31, 0x41, 0x06, 0x13,
                            0x51, 0x61, 0x07, 0x22, 0x71, 0x14, 0x32, 0x81, 0x91, 0xa1, 0x08, 0x23, 0x42,
                            0xb1, 0xc1, 0x15, 0x52, 0xd1, 0xf0, 0x24, 0x33, 0x62, 0x72, 0x82}});
    static const HuffmanTable for_chroma =
        with_rare_symbols({{0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2},
                           {0x00, 0x01, 0x02, 0x03, 0x11, 0x04, 0x05, 0x21, 0x31, 0x06, 0x12, 0x41, 0x51, 0x07, 0x61,
                            0x71, 0x13, 0x22, 0x32, 0x81, 0x08, 0x14, 0x42, 0x91, 0xa1, 0xb1, 0xc1, 0x09, 0x23, 0x33,
                            0x52, 0xf0, 0x15, 0x62, 0x72, 0xd1, 0x0a, 0x16, 0x24, 0x34, 0xe1, 0x25, 0xf1}});
    return chroma ? for_chroma : for_luma;
}

}  // namespace pixelbench::kernels::jpeg
