#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference adaptive_threshold_reference() {
    return {.cases = {"size=3 offset=3%", "size=11 offset=-1% method=gaussian"},
            // With alpha, a mean may lie exactly between two levels, and is then rounded either way.
            .inputs =
                [](const Format& first) {
                    return std::vector(first.has_alpha() && first.type == PixelType::u8 ? 0 : 1, first);
                },
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    const int size = arguments.integer("size");
                    std::vector weights(size, 1.0);
                    if (arguments.text("method") == "gaussian") weights = cv::getGaussianKernel(size, 0);
                    const Picture means = blur(in, weights, arguments.text("border"));
                    const double offset = arguments.level("offset", in.format.type);
                    return in.with_colors([&](int x, int y, int c) {
                        const double mean =
                            in.format.type == PixelType::f32 ? means(x, y, c) : std::floor(means(x, y, c) + 0.5);
                        return in(x, y, c) > mean - offset ? full_scale(in.format.type) : 0.0;
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    if (format.channels != 1 || format.type != PixelType::u8) return cv::Mat();
                    const int size = arguments.integer("size");
                    return on_padded(inputs[0], size / 2, arguments, [&](const cv::Mat& in, cv::Mat& out) {
                        cv::adaptiveThreshold(cv::Mat1b(in), out, 255,
                                              arguments.text("method") == "mean" ? cv::ADAPTIVE_THRESH_MEAN_C
                                                                                 : cv::ADAPTIVE_THRESH_GAUSSIAN_C,
                                              cv::THRESH_BINARY, size, arguments.level("offset", format.type));
                    });
                }};
}

}  // namespace pixelbench
