#include "tests/kernels/reference.hpp"

namespace pixelbench {

namespace colorspace_definition {

/// Shares of the type's range.
using Color = cv::Vec3d;

const cv::Matx33d xyz =
    cv::Matx33d::diag({1 / 0.950456, 1, 1 / 1.088754}) *
    cv::Matx33d(0.412453, 0.357580, 0.180423, 0.212671, 0.715160, 0.072169, 0.019334, 0.119193, 0.950227);

template <class Function>
Color each(const Color& color, Function function) {
    return {function(color[0]), function(color[1]), function(color[2])};
}

double decode(double v) {
    return v < 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
double encode(double v) {
    return v < 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
}

Color from_rgb(const std::string& space, const Color& rgb, double zero) {
    const auto [r, g, b] = rgb.val;
    if (space == "linear") return each(rgb, decode);
    if (space == "ycbcr") {
        const double y = 0.299 * r + 0.587 * g + 0.114 * b;
        return {y, (b - y) / 1.772 + zero, (r - y) / 1.402 + zero};
    }
    if (space == "lab") {
        const Color f = each(xyz * each(rgb, decode), [](double t) {
            return t > std::pow(6.0 / 29, 3) ? std::cbrt(t) : t * 841 / 108 + 4.0 / 29;
        });
        return {1.16 * f[1] - 0.16, (500 * (f[0] - f[1]) + 128) / 255, (200 * (f[1] - f[2]) + 128) / 255};
    }
    const double value = std::max({r, g, b});
    const double spread = value - std::min({r, g, b});
    if (spread == 0) return {0, 0, value};
    const double sixths = value == r ? (g - b) / spread : value == g ? 2 + (b - r) / spread : 4 + (r - g) / spread;
    return {sixths / 6 + (sixths < 0 ? 1 : 0), spread / value, value};
}

Color to_rgb(const std::string& space, const Color& color, double zero) {
    if (space == "linear") return each(color, encode);
    if (space == "ycbcr") {
        const double r = color[0] + 1.402 * (color[2] - zero);
        const double b = color[0] + 1.772 * (color[1] - zero);
        return {r, (color[0] - 0.299 * r - 0.114 * b) / 0.587, b};
    }
    if (space == "lab") {
        const double y = (color[0] + 0.16) / 1.16;
        const Color f{y + (255 * color[1] - 128) / 500, y, y - (255 * color[2] - 128) / 200};
        return each(xyz.inv() * each(f, [](double t) { return t > 6.0 / 29 ? t * t * t : (t - 4.0 / 29) * 108 / 841; }),
                    encode);
    }
    return each({5, 3, 1}, [&](double start) {
        const double k = std::fmod(start + 6 * color[0], 6);
        return color[2] * (1 - color[1] * std::clamp(std::min(k, 4 - k), 0.0, 1.0));
    });
}

/// OpenCV's float channels are ours times a scale, plus an offset. It clips what comes back from Lab.
cv::Mat by_opencv(const Arguments& arguments, const Mats& inputs, const Format& format) {
    const bool forward = arguments.text("from") == "rgb";
    const std::string& space = arguments.text(forward ? "to" : "from");
    if (format.channels != 3 || format.type != PixelType::f32 || space == "linear" || (space == "lab" && !forward))
        return {};
    cv::Matx44d units = cv::Matx44d::diag({360, 1, 1, 1});
    int code = forward ? cv::COLOR_RGB2HSV : cv::COLOR_HSV2RGB;
    if (space == "ycbcr") {
        units = {1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1};
        code = forward ? cv::COLOR_RGB2YCrCb : cv::COLOR_YCrCb2RGB;
    } else if (space == "lab") {
        units = {100, 0, 0, 0, 0, 255, 0, -128, 0, 0, 255, -128, 0, 0, 0, 1};
        code = cv::COLOR_RGB2Lab;
    }
    cv::Mat image;
    inputs[0].convertTo(image, CV_32F);
    if (!forward) cv::transform(image.clone(), image, units.get_minor<3, 4>(0, 0));
    cv::cvtColor(image.clone(), image, code);
    if (forward) cv::transform(image.clone(), image, units.inv().get_minor<3, 4>(0, 0));
    return image;
}

}  // namespace colorspace_definition

Reference colorspace_reference() {
    using namespace colorspace_definition;
    return {.cases = {"to=lab", "to=hsv", "from=hsv", "from=lab", "to=ycbcr", "from=ycbcr", "to=linear", "from=linear"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    const bool forward = arguments.text("from") == "rgb";
                    const std::string& space = arguments.text(forward ? "to" : "from");
                    const double top = full_scale(in.format.type);
                    const double zero = (in.format.type == PixelType::f32 ? 0.5 : (top + 1) / 2) / top;
                    const int step = in.format.channels < 3 ? 0 : 1;
                    const Format format =
                        space == "linear" ? in.format : in.format.with_channels(in.format.channels % 2 == 0 ? 4 : 3);
                    Color color;
                    return Picture(format, [&](int x, int y, int c) {
                        if (c == format.as_data(false).color_channels()) return in(x, y, in.format.channels - 1);
                        if (c == 0)
                            color = (forward ? from_rgb : to_rgb)(
                                space, Color(in(x, y, 0), in(x, y, step), in(x, y, 2 * step)) / top, zero);
                        return color[c] * top;
                    });
                },
            .opencv = by_opencv,
            // OpenCV interpolates Lab in a coarse table, and has YCbCr's weights to three digits.
            .opencv_tolerance = 5e-3};
}

}  // namespace pixelbench
