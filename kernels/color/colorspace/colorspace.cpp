#include <fmt/core.h>

#include <array>
#include "core/error.hpp"
#include "kernels/color/colorspace/colorspace.cl.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/tone.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

namespace {

/// In the order of the body's variants.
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
    constexpr std::array arithmetic{18, 40, 25, 85, 150};
    const int index = static_cast<int>(conversion);
    std::vector<float> values{full_scale(input.type), 1 / full_scale(input.type)};
    values.insert(values.end(), weights.begin(), weights.end());
    const bool stays_in_range =
        conversion == Conversion::to_hsv || conversion == Conversion::from_hsv || conversion == Conversion::to_lab;
    return {.output = input.with_channels(input.channels % 2 == 0 ? 4 : 3),
            .finish = stays_in_range ? Finish::round : Finish::round_and_saturate,
            .arithmetic = static_cast<double>(arithmetic.at(index)),
            .values = values,
            .body = color_colorspace_body,
            .variant = index};
}

std::vector<Stage> conversion_stages(const Arguments& arguments, const Format& input) {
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

/// A channel of data is no light, so it passes through as alpha does.
std::vector<Stage> lower_colorspace(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    std::vector<Stage> stages = conversion_stages(arguments, input.as_data(false));
    if (!input.last_is_data) return stages;
    stages.insert(stages.begin(), convert_stage(input.as_data(false), input.type));
    stages.back().output = stages.back().output.as_data();
    return stages;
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
            .lower = lower_colorspace};
}

}  // namespace pixelbench::kernels
