#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference sobel_reference() {
    return {
        .cases = {"", "norm=l2", "output=x", "output=y"},
        .define =
            [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const std::string& border = arguments.text("border");
                return in.with_colors([&](int x, int y, int c) {
                    double gx = 0;
                    double gy = 0;
                    for (int i = -1; i <= 1; ++i) {
                        gx += (2 - i * i) * (in.beyond(x + 1, y + i, c, border) - in.beyond(x - 1, y + i, c, border));
                        gy += (2 - i * i) * (in.beyond(x + i, y + 1, c, border) - in.beyond(x + i, y - 1, c, border));
                    }
                    if (arguments.text("output") == "magnitude")
                        return arguments.text("norm") == "l2" ? std::hypot(gx, gy) : std::abs(gx) + std::abs(gy);
                    const double one = arguments.text("output") == "x" ? gx : gy;
                    return in.format.type == PixelType::f32 ? one : std::abs(one);
                });
            },
        .opencv =
            [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                return on_padded(inputs[0], 1, arguments, [&](const cv::Mat& in, cv::Mat& out) {
                    cv::Mat gx;
                    cv::Mat gy;
                    cv::Sobel(in, gx, -1, 1, 0);
                    cv::Sobel(in, gy, -1, 0, 1);
                    if (arguments.text("output") != "magnitude") {
                        out = arguments.text("output") == "x" ? gx : gy;
                        if (format.type != PixelType::f32) out = cv::abs(out);
                    } else if (arguments.text("norm") == "l2") {
                        cv::magnitude(gx, gy, out);
                    } else {
                        out = cv::abs(gx) + cv::abs(gy);
                    }
                });
            }};
}

}  // namespace pixelbench
