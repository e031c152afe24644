#pragma once

#include <cstddef>
#include <cstdint>

#include "core/image/format.hpp"

namespace pixelbench::kernels {

/// With byte shuffles. It rounds `count` up to 64.
void look_up_bytes(const std::uint8_t* in, std::uint8_t* out, int count, const std::uint8_t* table);

/// Replaces each colour sample of `pixels` pixels by the table's entry at `index(sample)`, and copies alpha.
/// The channels' tables lie `table_stride` entries apart; 0 gives them all the same.
template <class In, class Out, class Entry, class Index>
void look_up(const In* __restrict in, Out* __restrict out, int pixels, const Format& format,
             const Entry* __restrict table, std::size_t table_stride, Index index) {
    const int count = pixels * format.channels;
    if (format.channels == 1 || (!format.has_alpha() && table_stride == 0)) {
        if constexpr (sizeof(Out) == 1) return look_up_bytes(in, out, count, table);
#pragma GCC unroll 8
        for (int i = 0; i < count; ++i) out[i] = static_cast<Out>(table[index(in[i])]);
        return;
    }
    const int step = format.channels;
    for (int channel = 0; channel < format.color_channels(); ++channel, table += table_stride) {
#pragma GCC unroll 8
        for (int i = channel; i < count; i += step) out[i] = static_cast<Out>(table[index(in[i])]);
    }
    if (!format.has_alpha()) return;
    for (int i = step - 1; i < count; i += step) out[i] = in[i];
}

}  // namespace pixelbench::kernels
