#include "kernels/color/look_up.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/look_up.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
void shuffle_bytes(const std::uint8_t* in, std::uint8_t* out, int count, const std::uint8_t* table) {
    for (int i = 0; i < count; ++i) out[i] = table[in[i]];
}
#else
using ByteTag = hn::CappedTag<std::uint8_t, 64>;

/// In a table of `Size` entries: a shuffle covers 16, and each further bit of the index chooses between two halves.
template <int Size>
HWY_INLINE hn::Vec<ByteTag> entries_at(hn::Vec<ByteTag> index, const std::uint8_t* table) {
    const ByteTag tag;
    if constexpr (Size == 16) {
        return hn::TableLookupBytes(hn::LoadDup128(tag, table), hn::And(index, hn::Set(tag, 15)));
    } else {
        return hn::IfThenElse(hn::TestBit(index, hn::Set(tag, Size / 2)), entries_at<Size / 2>(index, table + Size / 2),
                              entries_at<Size / 2>(index, table));
    }
}

void shuffle_bytes(const std::uint8_t* in, std::uint8_t* out, int count, const std::uint8_t* table) {
    const ByteTag tag;
    for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(tag))) {
        fetch_ahead(in + i);
        fetch_ahead(out + i);
        hn::StoreU(entries_at<256>(hn::LoadU(tag, in + i), table), tag, out + i);
    }
}
#endif

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(shuffle_bytes);

void look_up_bytes(const std::uint8_t* in, std::uint8_t* out, int count, const std::uint8_t* table) {
    HWY_DYNAMIC_DISPATCH(shuffle_bytes)(in, out, count, table);
}

}  // namespace pixelbench::kernels
#endif
