#include "kernels/filter/gaussian/binomial.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/gaussian/binomial.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

template <int Radius, class Load>
HWY_INLINE Shorts binomial_sum(Load tap) {
    if constexpr (Radius == 1) return tap(0) + tap(2) + hn::ShiftLeft<1>(tap(1));
    if constexpr (Radius == 2) return tap(0) + tap(4) + hn::ShiftLeft<2>(tap(1) + tap(3)) + tap(2) * hn::Set(shorts, 6);
}

/// Down the columns into a short buffer, then along it.
template <int Radius>
void binomial_samples(const RowCall& call) {
    constexpr int piece = 2048;
    HWY_ALIGN std::int16_t columns[piece + 64];
    const hn::RebindToUnsigned<ShortTag> sums;
    const int step = call.input.channels;
    const int count = call.count * step;
    std::array<const std::byte*, 2 * Radius + 1> rows{};
    for (int y = 0; y <= 2 * Radius; ++y) rows[y] = call.rows[y] - Radius * step;
    std::byte* out = call.output;
    for (int start = 0; start < count; start += piece) {
        const int length = std::min(piece, count - start);
        for (int i = 0; i < round_up(length, short_lanes) + 2 * Radius * step; i += short_lanes) {
            hn::Store(binomial_sum<Radius>([&](int y) { return load_bytes(rows[y] + start + i); }), shorts,
                      columns + i);
        }
        for (int i = 0; i < length; i += short_lanes) {
            const Shorts sum = binomial_sum<Radius>([&](int x) { return hn::LoadU(shorts, columns + i + x * step); });
            const auto rounded = hn::BitCast(sums, sum) + hn::Set(sums, 1 << (4 * Radius - 1));
            store_bytes(hn::BitCast(shorts, hn::ShiftRight<4 * Radius>(rounded)), out + start + i);
        }
    }
}

void binomial_any(const RowCall& call) {
    call.stage->radius_x == 1 ? binomial_samples<1>(call) : binomial_samples<2>(call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(binomial_any);

void binomial_row(const RowCall& call) {
    HWY_DYNAMIC_DISPATCH(binomial_any)(call);
}

}  // namespace pixelbench::kernels
#endif
