// For whole stages that compute on packed rows. Highway compiles it once for each instruction set.
#if defined(PIXELBENCH_SAMPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXELBENCH_SAMPLES_INL
#undef PIXELBENCH_SAMPLES_INL
#else
#define PIXELBENCH_SAMPLES_INL
#endif

#include <limits>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {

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
        const Floats shifted = hn::Floor(inside + splat(0.5F)) + splat(0x1p23F);
        hn::StoreU(hn::TruncateTo(tag, hn::BitCast(hn::RebindToUnsigned<FloatTag>(), shifted)), tag, to);
    }
}

/// Colour from its sum weighted by alpha; 0 where nothing is visible.
HWY_INLINE Floats unweighted(Floats sum, Floats alpha) {
    return hn::IfThenElseZero(alpha > splat(1e-30F), sum / alpha);
}

}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
