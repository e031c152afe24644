// For computing in floats on packed rows. Highway compiles it once for each instruction set.
#if defined(PIXELBENCH_SAMPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXELBENCH_SAMPLES_INL
#undef PIXELBENCH_SAMPLES_INL
#else
#define PIXELBENCH_SAMPLES_INL
#endif

#include <limits>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

using namespace pixelbench::HWY_NAMESPACE;

using IntegerTag = hn::RebindToSigned<FloatTag>;
constexpr IntegerTag integers;

template <class Sample>
HWY_INLINE Floats load_samples(const Sample* from) {
    if constexpr (hwy::IsFloat<Sample>()) {
        return load(from);
    } else {
        return hn::ConvertTo(floats, hn::PromoteTo(integers, hn::LoadU(hn::Rebind<Sample, FloatTag>(), from)));
    }
}

/// Integer samples are rounded and saturated. None may be NaN.
template <class Sample>
HWY_INLINE void store_samples(Floats samples, Sample* to) {
    if constexpr (hwy::IsFloat<Sample>()) {
        hn::StoreU(samples, floats, to);
    } else {
        const hn::Rebind<Sample, FloatTag> tag;
        const Floats inside = hn::Min(hn::Max(samples, hn::Zero(floats)), splat(std::numeric_limits<Sample>::max()));
        hn::StoreU(to_levels(tag, hn::Floor(inside + splat(0.5F))), tag, to);
    }
}

/// Sets each colour sample of `pixels` pixels to `function` of those of `a` and `b`, rounded and saturated, and takes
/// alpha, the last of 2 or 4 `channels`, from `a`. Samples are shifted out of their words and back, which is cheaper
/// than shuffling them into planes.
template <class Sample, class Function>
HWY_INLINE void map_colors(const Sample* a, const Sample* b, Sample* out, int pixels, int channels, Function function) {
    constexpr int per_word = 4 / sizeof(Sample);
    constexpr int bits = 8 * sizeof(Sample);
    Sample alphas[(lanes + 4) * per_word]{};
    for (int i = channels - 1; channels % 2 == 0 && i < std::ssize(alphas); i += channels)
        std::memset(alphas + i, 0xff, sizeof(Sample));
    const auto words_at = [](const Sample* from) {
        return hn::LoadU(integers, reinterpret_cast<const std::int32_t*>(from));
    };
    for (int i = 0; i < pixels * channels; i += lanes * per_word) {
        fetch_ahead(a + i);
        fetch_ahead(b + i);
        fetch_ahead(out + i);
        const auto first = words_at(a + i);
        const auto second = words_at(b + i);
        auto result = hn::Zero(integers);
        if constexpr (hwy::IsFloat<Sample>()) {
            result = hn::BitCast(integers, function(hn::BitCast(floats, first), hn::BitCast(floats, second)));
        } else {
            constexpr int top = std::numeric_limits<Sample>::max();
#pragma GCC unroll 4
            for (int shift = 0; shift < 32; shift += bits) {
                const auto samples = [shift](auto words) {
                    return hn::ConvertTo(floats, hn::And(hn::ShiftRightSame(words, shift), hn::Set(integers, top)));
                };
                const Floats inside =
                    hn::Min(hn::Max(function(samples(first), samples(second)), hn::Zero(floats)), splat(top));
                const auto level = hn::BitCast(integers, hn::Floor(inside + splat(0.5F)) + splat(0x1p23F));
                result = hn::Or(result, hn::ShiftLeftSame(hn::And(level, hn::Set(integers, top)), shift));
            }
        }
        const auto kept = words_at(alphas + i % 4);
        hn::StoreU(hn::Or(hn::And(kept, first), hn::AndNot(kept, result)), integers,
                   reinterpret_cast<std::int32_t*>(out + i));
    }
}

/// Colour from its sum weighted by alpha; 0 where nothing is visible.
HWY_INLINE Floats unweighted(Floats sum, Floats alpha) {
    return hn::IfThenElseZero(alpha > splat(1e-30F), sum / alpha);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
