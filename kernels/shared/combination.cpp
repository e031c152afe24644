#include "kernels/shared/combination.hpp"

#include "kernels/shared/combination.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/shared/combination.cpp"
#include <hwy/foreach_target.h>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {

template <class Function>
HWY_INLINE void combine_planes(const RowCall& call, Function function) {
    for (int channel = 0; channel < call.input.color_channels(); ++channel) {
        fill_plane(call, channel, [=, a = call.plane(0, channel), b = call.plane(1, channel)](int x) {
            return function(load(a + x), load(b + x));
        });
    }
    pass_alpha(call);
}

void combination_row(const RowCall& call, Combination combination) {
    const Floats share = splat(1 / full_scale(call.input.type));
    switch (combination) {
        case Combination::add: combine_planes(call, [](Floats x, Floats y) { return x + y; }); break;
        case Combination::subtract: combine_planes(call, [](Floats x, Floats y) { return x - y; }); break;
        case Combination::multiply: combine_planes(call, [=](Floats x, Floats y) { return x * y * share; }); break;
        case Combination::difference: combine_planes(call, [](Floats x, Floats y) { return hn::Abs(x - y); }); break;
        case Combination::min: combine_planes(call, [](Floats x, Floats y) { return hn::Min(x, y); }); break;
        case Combination::max: combine_planes(call, [](Floats x, Floats y) { return hn::Max(x, y); }); break;
    }
}

}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench {

HWY_EXPORT(combination_row);

Stage combination_stage(const Format& format, Combination combination) {
    constexpr std::array results{"x + y",       "x - y",      "x * y * (1.0f / FULL_SCALE)",
                                 "fabs(x - y)", "fmin(x, y)", "fmax(x, y)"};
    constexpr std::array finishes{Finish::saturate, Finish::saturate, Finish::round,
                                  Finish::nothing,  Finish::nothing,  Finish::nothing};
    const auto index = static_cast<std::size_t>(combination);
    return {.output = format,
            .finish = finishes.at(index),
            .arithmetic = (combination == Combination::multiply ? 2.0 : 1.0) * format.color_channels(),
            .source = combination_source,
            .defines = {{"RESULT", results.at(index)}},
            .row = [combination](const RowCall& call) { HWY_DYNAMIC_DISPATCH(combination_row)(call, combination); }};
}

}  // namespace pixelbench
#endif
