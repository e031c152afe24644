#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/colorspace/colorspace.cl.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/tone.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/colorspace/colorspace.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// A vector that reads like the float of a kernel.
struct Real {
    Real() = default;
    HWY_INLINE Real(Floats vector) : v(vector) {}
    HWY_INLINE Real(float value) : v(splat(value)) {}
    Floats v;
};

// clang-format off
HWY_INLINE Real operator+(Real a, Real b) { return a.v + b.v; }
HWY_INLINE Real operator-(Real a, Real b) { return a.v - b.v; }
HWY_INLINE Real operator*(Real a, Real b) { return a.v * b.v; }
HWY_INLINE Real operator/(Real a, Real b) { return a.v / b.v; }
HWY_INLINE auto operator<(Real a, Real b) { return a.v < b.v; }
HWY_INLINE auto operator>(Real a, Real b) { return a.v > b.v; }
HWY_INLINE auto operator==(Real a, Real b) { return a.v == b.v; }
HWY_INLINE Real fma(Real a, Real b, Real c) { return fused(a.v, b.v, c.v); }
HWY_INLINE Real fmin(Real a, Real b) { return hn::Min(a.v, b.v); }
HWY_INLINE Real fmax(Real a, Real b) { return hn::Max(a.v, b.v); }
HWY_INLINE Real fabs(Real a) { return hn::Abs(a.v); }
HWY_INLINE Real choose(hn::Mask<FloatTag> condition, Real yes, Real no) { return hn::IfThenElse(condition, yes.v, no.v); }
// clang-format on

HWY_INLINE Real from_bits(Real x, std::uint32_t base, std::uint32_t factor) {
    const hn::RebindToUnsigned<FloatTag> words;
    return hn::BitCast(floats,
                       hn::Set(words, base) - hn::ShiftRight<16>(hn::BitCast(words, x.v)) * hn::Set(words, factor));
}

#define REAL Real
#define CHOOSE choose
#define FROM_BITS from_bits
#define INLINE HWY_INLINE
#define NAME(name) name
#define UNROLL _Pragma("GCC unroll 3")
#include "kernels/color/colorspace/colorspace.cl"

template <void (*Convert)(Real*, const float*)>
void convert_pixels(const RowCall& given) {
    // Copies, which the compiler need not read again after every store.
    const RowCall call = given;
    std::array<float, 14> values{};
    std::memcpy(values.data(), call.stage->values.data(), sizeof(values));
    if (call.stage->layout == RowLayout::packed) {
        const std::byte* from = call.rows[0];
        for (int i = 0; i < 3 * call.count; i += 3 * lanes) {
            fetch_ahead(from + i);
            fetch_ahead(call.output + i);
            const auto [red, green, blue] = load_rgb_bytes(from + i);
            Real v[3] = {red, green, blue};
            Convert(v, values.data());
            const auto level = [&](int channel) {
                return hn::Floor(hn::Min(hn::Max(v[channel].v, splat(0)), splat(255)) + splat(0.5F));
            };
            store_rgb_bytes(level(0), level(1), level(2), call.output + i);
        }
        return;
    }
    const Finisher finisher(call);
    const float* in = call.plane(0, 0);
    const std::ptrdiff_t step = call.input.channels < 3 ? 0 : call.plane_stride;
    for (int x = 0; x < call.count; x += lanes) {
        Real v[3] = {load(in + x), load(in + step + x), load(in + 2 * step + x)};
        Convert(v, values.data());
        UNROLL for (int i = 0; i < 3; ++i) finisher.store(v[i].v, call.output_plane(i) + x);
    }
    pass_alpha(call);
}

void colorspace_row(const RowCall& call, int conversion) {
    constexpr std::array variants{convert_pixels<by_matrix>, convert_pixels<to_hsv>, convert_pixels<from_hsv>,
                                  convert_pixels<to_lab>, convert_pixels<from_lab>};
    variants[conversion](call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(colorspace_row);

namespace {

/// In the order of colorspace_row's variants.
enum class Conversion { by_matrix, to_hsv, from_hsv, to_lab, from_lab };
using Weights = std::array<double, 12>;

constexpr Curve srgb_to_linear{.black = -0.055, .power = 2.4, .knee = 0.04045, .slope = 1 / 12.92};
constexpr Curve linear_to_srgb{.power = 1 / 2.4, .low = -0.055, .knee = 0.0031308, .slope = 12.92};
/// OpenCV's matrix for D65, each row divided by the white point; and its inverse.
constexpr Weights linear_to_xyz{0.433952755, 0.376219415, 0.189827830, 0,           0.212671000, 0.715160000,
                                0.072169000, 0,           0.017757914, 0.109476521, 0.872765565, 0};
constexpr Weights xyz_to_linear{3.079934936, -1.537151516, -0.542783419, 0, -0.921234183, 1.875990001, 0.045244181, 0,
                                0.052889682, -0.204041338, 1.151151656,  0};

Weights ycbcr_weights(PixelType type, bool forward) {
    constexpr double red = 0.299;
    constexpr double green = 0.587;
    constexpr double blue = 0.114;
    constexpr double cb = 2 * (1 - blue);
    constexpr double cr = 2 * (1 - red);
    const double zero = type == PixelType::f32 ? 0.5 : (full_scale(type) + 1) / 2;
    if (forward) return {red, green, blue, 0, -red / cb, -green / cb, 0.5, zero, 0.5, -green / cr, -blue / cr, zero};
    Weights weights{1, 0, cr, 0, 1, -cb * blue / green, -cr * red / green, 0, 1, cb, 0, 0};
    for (int row = 0; row < 12; row += 4) weights[row + 3] = -zero * (weights[row + 1] + weights[row + 2]);
    return weights;
}

Stage conversion_stage(const Format& input, Conversion conversion, const Weights& weights = {}) {
    constexpr std::array names{"by_matrix", "to_hsv", "from_hsv", "to_lab", "from_lab"};
    constexpr std::array arithmetic{18, 40, 25, 85, 150};
    const int index = static_cast<int>(conversion);
    std::vector<float> values{full_scale(input.type), 1 / full_scale(input.type)};
    values.insert(values.end(), weights.begin(), weights.end());
    const bool stays_in_range =
        conversion == Conversion::to_hsv || conversion == Conversion::from_hsv || conversion == Conversion::to_lab;
    const bool rgb_bytes = input.channels == 3 && input.type == PixelType::u8 && conversion != Conversion::to_lab;
    return {.output = input.with_channels(input.has_alpha() ? 4 : 3),
            .finish = stays_in_range ? Finish::round : Finish::round_and_saturate,
            .arithmetic = static_cast<double>(arithmetic.at(index)),
            .values = values,
            .source = color_colorspace_source,
            .defines = {{"CONVERSION", fmt::format("NAME({})", names.at(index))}},
            .row = [index](const RowCall& call) { HWY_DYNAMIC_DISPATCH(colorspace_row)(call, index); },
            .layout = rgb_bytes ? RowLayout::packed : RowLayout::planes};
}

std::vector<Stage> lower(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const std::string& from = arguments.text("from");
    const std::string& to = arguments.text("to");
    if (from == to) return {convert_stage(input, input.type)};
    const bool forward = from == "rgb";
    if (!forward && to != "rgb") {
        throw UsageError(
            fmt::format("one of from and to must be rgb; go from {} to rgb, and from there to {}", from, to));
    }
    const std::string& space = forward ? to : from;
    if (space == "linear") return {curve_stage(input, forward ? srgb_to_linear : linear_to_srgb, input.type)};
    if (space == "hsv") return {conversion_stage(input, forward ? Conversion::to_hsv : Conversion::from_hsv)};
    if (space == "ycbcr") return {conversion_stage(input, Conversion::by_matrix, ycbcr_weights(input.type, forward))};
    if (!forward) return {conversion_stage(input, Conversion::from_lab, xyz_to_linear)};
    Weights weights = linear_to_xyz;
    for (double& weight : weights) weight /= full_scale(input.type);
    return {curve_stage(input, srgb_to_linear, PixelType::f32), conversion_stage(input, Conversion::to_lab, weights)};
}

}  // namespace

Operation colorspace_operation() {
    const std::vector<std::string> spaces{"rgb", "hsv", "ycbcr", "lab", "linear"};
    Parameter to = choice_parameter(
        "to", "White stands for a full turn of hue, for L = 100, and for a or b = 127; black for -128.", spaces);
    to.initial = std::string("hsv");
    return {.name = "colorspace",
            .family = "Colour",
            .help =
                "Converts between sRGB and HSV, JPEG's YCbCr, CIE Lab or linear light; each channel spans the type's "
                "range.",
            .parameters = {choice_parameter("from", "The input's space; one of from and to must be rgb.", spaces), to},
            .lower = lower};
}

}  // namespace pixelbench::kernels
#endif
