#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference laplacian_reference() {
    return {.cases = {"size=1", "size=3", "size=5"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    const int size = arguments.integer("size");
                    const std::vector<double> second =
                        size == 5 ? std::vector<double>{1, 0, -2, 0, 1} : std::vector<double>{0, 1, -2, 1, 0};
                    const std::vector<std::vector<double>> smooth{{0, 0, 1, 0, 0}, {0, 1, 2, 1, 0}, {1, 4, 6, 4, 1}};
                    const std::string& border = arguments.text("border");
                    return in.with_colors([&](int x, int y, int c) {
                        double sum = 0;
                        for (int j = 0; j < 5; ++j) {
                            for (int i = 0; i < 5; ++i)
                                sum += (second[i] * smooth[size / 2][j] + smooth[size / 2][i] * second[j]) *
                                       in.beyond(x + i - 2, y + j - 2, c, border);
                        }
                        return in.format.type == PixelType::f32 ? sum : std::abs(sum);
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    return on_padded(inputs[0], 2, arguments, [&](const cv::Mat& in, cv::Mat& out) {
                        cv::Laplacian(in, out, -1, arguments.integer("size"));
                        if (format.type != PixelType::f32) out = cv::abs(out);
                    });
                }};
}

}  // namespace pixelbench
