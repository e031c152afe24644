#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/pick.hpp"
#include "kernels/filter/canny/gradient.cl.hpp"
#include "kernels/filter/canny/hysteresis.hpp"
#include "kernels/filter/canny/ridges.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/canny/canny.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

constexpr hn::RebindToUnsigned<FloatTag> words;

HWY_INLINE Floats bits(std::uint32_t word) {
    return hn::BitCast(floats, hn::Set(words, word));
}

/// As gradient.cl.
void gradient_row(const RowCall& given, bool squared) {
    const RowCall call = given;
    const Floats zero = hn::Zero(floats);
    const std::array rows{call.plane(0, 0), call.plane(1, 0), call.plane(2, 0)};
    for (int x = 0; x < call.count; x += lanes) {
        Floats size = zero;
        Floats dx = zero;
        Floats dy = zero;
        for (int channel = 0; channel < call.input.color_channels(); ++channel) {
            const auto at = [&](int row, int offset) {
                return load(rows[row] + channel * call.plane_stride + x + offset);
            };
            const auto difference = [&](int row) { return at(row, 1) - at(row, -1); };
            const auto smooth = [&](int row) { return fused(splat(2), at(row, 0), at(row, -1) + at(row, 1)); };
            const Floats gx = fused(splat(2), difference(1), difference(0) + difference(2));
            const Floats gy = smooth(2) - smooth(0);
            const Floats own = squared ? fused(gx, gx, gy * gy) : hn::Abs(gx) + hn::Abs(gy);
            dx = hn::IfThenElse(own > size, gx, dx);
            dy = hn::IfThenElse(own > size, gy, dy);
            size = hn::IfThenElse(own > size, own, size);
        }
        const auto beyond = [&](float tangent) { return fused(hn::Abs(dx), splat(tangent), hn::Neg(hn::Abs(dy))); };
        Floats direction =
            hn::Or(bits(2), hn::BitCast(floats, hn::ShiftRight<31>(hn::BitCast(words, hn::Xor(dx, dy)))));
        direction = hn::IfThenElse(beyond(79109.0F / 32768) < zero, bits(1), direction);
        direction = hn::IfThenZeroElse(beyond(13573.0F / 32768) > zero, direction);
        hn::StoreU(hn::Or(hn::AndNot(bits(3), size), direction), floats, call.output_plane(0) + x);
    }
}

/// As ridges.cl.
void ridges_row(const RowCall& call) {
    const Floats low = splat(call.stage->values[0]);
    const Floats high = splat(call.stage->values[1]);
    fill_plane(call, 0, [=, above = call.plane(0, 0), beside = call.plane(1, 0), below = call.plane(2, 0)](int x) {
        const auto has = [&](std::uint32_t bit) {
            return hn::RebindMask(floats, hn::TestBit(hn::BitCast(words, load(beside + x)), hn::Set(words, bit)));
        };
        const auto neighbour = [&](const float* row, int side) {
            return hn::AndNot(bits(3),
                              hn::IfThenElse(has(2), hn::IfThenElse(has(1), load(row + x - side), load(row + x + side)),
                                             hn::IfThenElse(has(1), load(row + x), load(beside + x + side))));
        };
        const Floats size = hn::AndNot(bits(3), load(beside + x));
        const Floats after = neighbour(below, 1);
        const auto ridge =
            hn::And(size > hn::Max(neighbour(above, -1), low), hn::Or(size > after, hn::AndNot(has(2), size == after)));
        return hn::IfThenElseZero(ridge, hn::IfThenElse(size > high, splat(255), splat(1)));
    });
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(gradient_row);
HWY_EXPORT(ridges_row);

namespace {

std::vector<Stage> lower(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const double low = arguments.level("low", input.type);
    const double high = arguments.level("high", input.type);
    if (low < 0 || low > high)
        throw UsageError(fmt::format("low must be from 0 to high, but they are {:g} and {:g}", low, high));
    const bool squared = arguments.text("norm") == "l2";
    const Format gray = input.with_channels(1);
    const Format map = gray.with(PixelType::u8);
    std::vector<Stage> stages{
        {.shape = Shape::window,
         .output = gray.with(PixelType::f32),
         .radius_x = 1,
         .radius_y = 1,
         .border = Border::replicate,
         .arithmetic = 17.0 * input.color_channels() + 12,
         .source = filter_canny_gradient_source,
         .defines = {{"SQUARED", squared ? "1" : "0"}},
         .row = [squared](const RowCall& call) { HWY_DYNAMIC_DISPATCH(gradient_row)(call, squared); }},
        {.shape = Shape::window,
         .output = map,
         .radius_x = 1,
         .radius_y = 1,
         .border = Border::constant,
         .finish = Finish::nothing,
         .arithmetic = 17,
         .values = {static_cast<float>(squared ? low * low : low), static_cast<float>(squared ? high * high : high)},
         .source = filter_canny_ridges_source,
         .row = ROW_FUNCTION(ridges_row)},
        hysteresis_stage(map)};
    if (input.type != PixelType::u8) stages.push_back(convert_stage(map, input.type));
    if (input.has_alpha()) {
        const int edges = static_cast<int>(stages.size());
        stages.emplace_back(pick_stage({gray, input}, {{0, 0}, {1, input.channels - 1}})).inputs = {edges, 0};
    }
    return stages;
}

}  // namespace

Operation canny_operation() {
    return {.name = "canny",
            .family = "Filter",
            .help = "Thin white edges on black, as OpenCV's Canny; it does not blur first.",
            .parameters = {level_parameter("low", "An edge goes on while the Sobel gradient is above this.", "20%"),
                           level_parameter("high", "An edge must be above this somewhere.", "60%"),
                           choice_parameter("norm", "The gradient as |gx| + |gy|, or as the root of their squares.",
                                            {"l1", "l2"})},
            .level_tolerance = 0,
            .lower = lower};
}

}  // namespace pixelbench::kernels
#endif
