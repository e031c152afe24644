#include "core/device/cpu/layout.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/device/cpu/layout.cpp"
#include <hwy/foreach_target.h>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {
namespace {

using Integers = hn::RebindToSigned<FloatTag>;

template <class Sample, int Channels>
void unpack(const RowCall& call) {
    const hn::Rebind<Sample, FloatTag> tag;
    const auto* from = reinterpret_cast<const Sample*>(call.rows[0]);
    float* to = call.output_plane(0);
    const std::ptrdiff_t stride = call.plane_stride;
    for (const float* end = to + call.count; to < end; to += lanes, from += lanes * Channels) {
        hn::Vec<decltype(tag)> samples[Channels];
        if constexpr (Channels == 1) samples[0] = hn::LoadU(tag, from);
        if constexpr (Channels == 2) hn::LoadInterleaved2(tag, from, samples[0], samples[1]);
        if constexpr (Channels == 3) hn::LoadInterleaved3(tag, from, samples[0], samples[1], samples[2]);
        if constexpr (Channels == 4) hn::LoadInterleaved4(tag, from, samples[0], samples[1], samples[2], samples[3]);
#pragma GCC unroll 4
        for (int channel = 0; channel < Channels; ++channel) {
            if constexpr (hwy::IsFloat<Sample>()) {
                hn::StoreU(samples[channel], floats, to + channel * stride);
            } else {
                hn::StoreU(hn::ConvertTo(floats, hn::PromoteTo(Integers(), samples[channel])), floats,
                           to + channel * stride);
            }
        }
    }
}

template <>
void unpack<std::uint8_t, 3>(const RowCall& call) {
    const std::byte* from = call.rows[0];
    float* to = call.output_plane(0);
    const std::ptrdiff_t stride = call.plane_stride;
    for (const float* end = to + call.count; to < end; to += lanes, from += lanes * 3) {
        const auto [red, green, blue] = load_rgb_bytes(from);
        hn::StoreU(red, floats, to);
        hn::StoreU(green, floats, to + stride);
        hn::StoreU(blue, floats, to + 2 * stride);
    }
}

template <class Sample, int Channels>
void pack(const RowCall& call) {
    const hn::Rebind<Sample, FloatTag> tag;
    const float* from = call.plane(0, 0);
    auto* to = reinterpret_cast<Sample*>(call.output);
    const std::ptrdiff_t stride = call.plane_stride;
    for (const float* end = from + call.count; from < end; from += lanes, to += lanes * Channels) {
        const auto samples = [&](int channel) {
            if constexpr (hwy::IsFloat<Sample>()) {
                return load(from + channel * stride);
            } else {
                return to_levels(tag, load(from + channel * stride));
            }
        };
        if constexpr (Channels == 1) hn::StoreU(samples(0), tag, to);
        if constexpr (Channels == 2) hn::StoreInterleaved2(samples(0), samples(1), tag, to);
        if constexpr (Channels == 3) hn::StoreInterleaved3(samples(0), samples(1), samples(2), tag, to);
        if constexpr (Channels == 4) hn::StoreInterleaved4(samples(0), samples(1), samples(2), samples(3), tag, to);
    }
}

template <>
void pack<std::uint8_t, 3>(const RowCall& call) {
    const float* from = call.plane(0, 0);
    std::byte* to = call.output;
    const std::ptrdiff_t stride = call.plane_stride;
    for (const float* end = from + call.count; from < end; from += lanes, to += lanes * 3)
        store_rgb_bytes(load(from), load(from + stride), load(from + 2 * stride), to);
}

void unpack_any(const RowCall& call) {
    with_sample_type(call.input.type, [&]<class Sample>(Sample) {
        constexpr std::array variants{unpack<Sample, 1>, unpack<Sample, 2>, unpack<Sample, 3>, unpack<Sample, 4>};
        variants[call.input.channels - 1](call);
    });
}

void pack_any(const RowCall& call) {
    with_sample_type(call.input.type, [&]<class Sample>(Sample) {
        constexpr std::array variants{pack<Sample, 1>, pack<Sample, 2>, pack<Sample, 3>, pack<Sample, 4>};
        variants[call.input.channels - 1](call);
    });
}

}  // namespace
}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench {

HWY_EXPORT(unpack_any);
HWY_EXPORT(pack_any);

void unpack_row(const RowCall& call) {
    HWY_DYNAMIC_DISPATCH(unpack_any)(call);
}

void pack_row(const RowCall& call) {
    HWY_DYNAMIC_DISPATCH(pack_any)(call);
}

}  // namespace pixelbench
#endif
