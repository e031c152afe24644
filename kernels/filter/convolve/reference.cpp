#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference convolve_reference() {
    const auto irregular = [](int columns, int rows) {
        Matrix kernel{rows, columns};
        for (int i = 0; i < rows * columns; ++i) kernel.cells.push_back((i * i * 7 + i) % 23 - 9);
        return "kernel=" + to_text(kernel) + " scale=" + to_text(0.5 / (rows * columns));
    };
    const auto kernel_of = [](const Arguments& arguments) {
        cv::Mat kernel = to_mat(arguments.matrix("kernel")) * arguments.number("scale");
        if (arguments.boolean("flip")) cv::flip(kernel, kernel, -1);
        return kernel;
    };
    return {
        .cases = {"kernel=emboss offset=10%", "kernel=3,6,9,3;-4,-8,-12,-4;5,10,15,5 scale=0.03125 offset=1 flip=true",
                  irregular(7, 7), irregular(31, 31), irregular(2, 4) + " flip=true", irregular(9, 1), "kernel=2"},
        .define =
            [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const Matrix& kernel = arguments.matrix("kernel");
                const std::string& border = arguments.text("border");
                const bool flip = arguments.boolean("flip");
                return in.with_colors([&](int x, int y, int c) {
                    double sum = 0;
                    for (int j = 0; j < kernel.rows; ++j) {
                        for (int i = 0; i < kernel.columns; ++i) {
                            const double weight =
                                flip ? kernel.at(kernel.rows - 1 - j, kernel.columns - 1 - i) : kernel.at(j, i);
                            sum += weight * in.beyond(x + i - kernel.columns / 2, y + j - kernel.rows / 2, c, border);
                        }
                    }
                    return sum * arguments.number("scale") + arguments.level("offset", in.format.type);
                });
            },
        .opencv =
            [=](const Arguments& arguments, const Mats& inputs, const Format& format) {
                return on_padded(inputs[0], 15, arguments, [&](const cv::Mat& in, cv::Mat& out) {
                    cv::filter2D(in, out, -1, kernel_of(arguments), {-1, -1}, arguments.level("offset", format.type));
                });
            }};
}

}  // namespace pixelbench
