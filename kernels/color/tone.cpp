#include "kernels/color/tone.hpp"

#include <algorithm>

#include "kernels/color/affine.cl.hpp"
#include "kernels/color/curve.cl.hpp"
#include "kernels/color/look_up.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/tone.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void affine_row(const RowCall& call) {
    const Floats scale = splat(call.stage->values[0]);
    const Floats offset = splat(call.stage->values[1]);
    map_colors(call, [=](Floats sample, Floats) { return fused(sample, scale, offset); });
}

void curve_row(const RowCall& call) {
    std::array<Floats, 7> values;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = splat(call.stage->values[i]);
    for (int channel = 0; channel < call.input.color_channels(); ++channel) {
        fill_plane(call, channel, [&values, in = call.plane(0, channel)](int x) {
            const auto& [black, gain, power, scale, low, knee, slope] = values;
            const Floats sample = load(in + x);
            const Floats share = (sample - black) * gain;
            const Floats size = hn::Abs(share);
            const Floats exponent = hn::Min(hn::Log(floats, size) * power, splat(89));
            // Highway's logarithm is not defined for 0, infinity and NaN, each of which is its own power.
            const auto ordinary = hn::And(size > hn::Zero(floats), size < splat(INFINITY));
            const Floats raised = hn::IfThenElse(ordinary, hn::CopySign(hn::Exp(floats, exponent), share), share);
            return hn::IfThenElse(sample < knee, sample * slope, fused(raised, scale, low));
        });
    }
    pass_alpha(call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(affine_row);
HWY_EXPORT(curve_row);

namespace {

std::vector<float> curve_table(const Curve& curve, double top, bool rounded) {
    std::vector<float> table;
    for (int level = 0; level <= top; ++level) {
        const double sample = level / top;
        const double share = std::clamp((sample - curve.black) / (curve.white - curve.black), 0.0, 1.0);
        const double result =
            top * (sample < curve.knee ? sample * curve.slope
                                       : curve.low + (curve.high - curve.low) * std::pow(share, curve.power));
        // The extra makes ties round up, which the division by `top` may have moved a hair.
        table.push_back(static_cast<float>(rounded ? std::clamp(std::floor(result + 0.5 + 1e-9), 0.0, top) : result));
    }
    return table;
}

template <class In, class Out>
std::function<void(const RowCall&)> table_row(const std::vector<float>& levels) {
    return [table = std::vector<Out>(levels.begin(), levels.end())](const RowCall& call) {
        look_up(reinterpret_cast<const In*>(call.rows[0]), reinterpret_cast<Out*>(call.output), call.count, call.input,
                table.data(), 0, std::identity());
    };
}

}  // namespace

Stage affine_stage(const Format& input, double scale, double offset) {
    return {.output = input,
            .arithmetic = 2.0 * input.color_channels(),
            .values = {static_cast<float>(scale), static_cast<float>(offset)},
            .source = color_affine_source,
            .row = ROW_FUNCTION(affine_row),
            .layout = RowLayout::packed};
}

Stage curve_stage(const Format& input, const Curve& curve, PixelType output) {
    Stage stage{.output = input.with(output), .finish = Finish::nothing, .source = color_curve_source};
    if (input.type == PixelType::f32) {
        for (const double value : {curve.black, 1 / (curve.white - curve.black), curve.power, curve.high - curve.low,
                                   curve.low, curve.knee, curve.slope}) {
            stage.values.push_back(static_cast<float>(value));
        }
        stage.arithmetic = 50.0 * input.color_channels();
        stage.row = ROW_FUNCTION(curve_row);
        return stage;
    }
    const bool rounded = output != PixelType::f32;
    stage.table = curve_table(curve, full_scale(input.type), rounded);
    stage.arithmetic = 2.0 * input.color_channels();
    stage.layout = RowLayout::packed;
    const auto row_for = [&]<class In>(In) {
        return rounded ? table_row<In, In>(stage.table) : table_row<In, float>(stage.table);
    };
    stage.row = input.type == PixelType::u8 ? row_for(std::uint8_t{}) : row_for(std::uint16_t{});
    return stage;
}

}  // namespace pixelbench::kernels
#endif
