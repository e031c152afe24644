#include "kernels/combine/combination.hpp"

#include "kernels/combine/combination.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/combine/combination.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void combination_row(const RowCall& call, Combination combination) {
    const Floats share = splat(1 / full_scale(call.input.type));
    switch (combination) {
        case Combination::add: map_colors(call, [](Floats x, Floats y) { return x + y; }); break;
        case Combination::subtract: map_colors(call, [](Floats x, Floats y) { return x - y; }); break;
        case Combination::multiply: map_colors(call, [=](Floats x, Floats y) { return x * y * share; }); break;
        case Combination::difference: map_colors(call, [](Floats x, Floats y) { return hn::Abs(x - y); }); break;
        case Combination::min: map_colors(call, [](Floats x, Floats y) { return hn::Min(x, y); }); break;
        case Combination::max: map_colors(call, [](Floats x, Floats y) { return hn::Max(x, y); }); break;
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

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
            .source = combine_combination_source,
            .defines = {{"RESULT", results.at(index)}},
            .row = [combination](const RowCall& call) { HWY_DYNAMIC_DISPATCH(combination_row)(call, combination); },
            .layout = RowLayout::packed};
}

}  // namespace pixelbench::kernels
#endif
