#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference bilateral_reference() {
    return {.cases = {"size=3 sigma_color=40%", "size=7 sigma_color=15% sigma_space=2.5"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Format& format = inputs[0].format;
                    const int radius = arguments.integer("size") / 2;
                    const double sigma_color = arguments.level("sigma_color", format.type);
                    const double sigma_space = arguments.number("sigma_space");
                    const std::string& border = arguments.text("border");
                    return inputs[0].alpha_weighted([&](const Picture& in) {
                        cv::Vec4d sums;
                        double total = 0;
                        const auto add = [&](int x, int y, int i, int j) {
                            cv::Vec4d other;
                            double apart = 0;
                            for (int c = 0; c < format.channels; ++c) {
                                other[c] = in.beyond(x + i, y + j, c, border);
                                const bool weighted = format.has_alpha() && c < format.color_channels();
                                apart += std::abs(other[c] - in(x, y, c)) / (weighted ? full_scale(format.type) : 1);
                            }
                            const double weight = std::exp(-0.5 * (std::pow(apart / sigma_color, 2) +
                                                                   (i * i + j * j) / (sigma_space * sigma_space)));
                            sums += weight * other;
                            total += weight;
                        };
                        return Picture(format, [&](int x, int y, int c) {
                            if (c > 0) return sums[c] / total;
                            sums = {};
                            total = 0;
                            for (int j = -radius; j <= radius; ++j) {
                                for (int i = -radius; i <= radius; ++i) {
                                    if (i * i + j * j <= radius * radius) add(x, y, i, j);
                                }
                            }
                            return sums[0] / total;
                        });
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    const int size = arguments.integer("size");
                    return on_padded(inputs[0], size / 2, arguments, [&](const cv::Mat& in, cv::Mat& out) {
                        cv::Mat floats;
                        in.convertTo(floats, CV_32F);
                        cv::bilateralFilter(floats, out, size, arguments.level("sigma_color", format.type),
                                            arguments.number("sigma_space"));
                    });
                },
            .opencv_tolerance = 1e-4,
            .error_by_opacity = true};
}

}  // namespace pixelbench
