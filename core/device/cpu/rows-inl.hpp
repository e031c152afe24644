// What row functions share. Highway compiles it once for each instruction set, hence the toggling guard.
#if defined(PIXELBENCH_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXELBENCH_ROWS_INL
#undef PIXELBENCH_ROWS_INL
#else
#define PIXELBENCH_ROWS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstring>

#include "core/device/cpu/row_call.hpp"

/// For Stage::row: calls the best variant of an exported function.
#define ROW_FUNCTION(name) [](const RowCall& call) { HWY_DYNAMIC_DISPATCH(name)(call); }

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag floats;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));

HWY_INLINE Floats splat(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE Floats load(const float* from) {
    return hn::LoadU(floats, from);
}

/// a * b + c, rounded once as a GPU's fma is, also where the processor has no such instruction.
HWY_INLINE Floats fused(Floats a, Floats b, Floats c) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64
    return hn::MulAdd(a, b, c);
#else
    float parts[3][lanes];
    hn::StoreU(a, floats, parts[0]);
    hn::StoreU(b, floats, parts[1]);
    hn::StoreU(c, floats, parts[2]);
    for (int i = 0; i < lanes; ++i) parts[0][i] = std::fma(parts[0][i], parts[1][i], parts[2][i]);
    return load(parts[0]);
#endif
}

/// Stores a stage's results as levels of its output type. Ties round up, and NaN saturates to 0.
class Finisher {
public:
    explicit Finisher(const RowCall& call) : top_(splat(full_scale(call.stage->output.type))) {
        const Finish finish = call.stage->output.type == PixelType::f32 ? Finish::nothing : call.stage->finish;
        rounds_ = finish == Finish::round || finish == Finish::round_and_saturate;
        saturates_ = finish == Finish::saturate || finish == Finish::round_and_saturate;
    }

    HWY_INLINE void store(Floats value, float* to) const {
        if (saturates_) value = hn::Min(hn::IfThenElseZero(value > hn::Zero(floats), value), top_);
        if (rounds_) value = hn::Floor(value + splat(0.5F));
        hn::StoreU(value, floats, to);
    }

private:
    Floats top_;
    bool rounds_;
    bool saturates_;
};

/// Fills one output plane with `function(x)`, a vector at a time.
template <class Function>
HWY_INLINE void fill_plane(const RowCall& call, int channel, Function function) {
    const Finisher finisher(call);
    float* out = call.output_plane(channel);
    const int count = call.count;
    for (int x = 0; x < count; x += lanes) finisher.store(function(x), out + x);
}

/// Copies the alpha of the first input, if it has any, to the output's last channel.
HWY_INLINE void pass_alpha(const RowCall& call) {
    if (!call.input.has_alpha()) return;
    std::memcpy(call.output_plane(call.stage->output.channels - 1),
                call.plane(call.stage->radius_y, call.input.channels - 1), call.count * sizeof(float));
}

/// Calls `function(Sample{})` with the C++ type of the samples.
template <class Function>
HWY_INLINE void with_sample_type(PixelType type, Function function) {
    switch (type) {
        case PixelType::u8: function(std::uint8_t{}); break;
        case PixelType::u16: function(std::uint16_t{}); break;
        case PixelType::f32: function(float{}); break;
    }
}

}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
