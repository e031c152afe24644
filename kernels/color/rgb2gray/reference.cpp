#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference rgb2gray_reference() {
    return {.cases = {"", "weights=bt709"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    if (in.format.channels < 3) return in;
                    const auto weights = arguments.text("weights") == "bt709" ? std::array{0.2126, 0.7152, 0.0722}
                                                                              : std::array{0.299, 0.587, 0.114};
                    return Picture(in.format.with_channels(in.format.channels - 2), [&](int x, int y, int c) {
                        return c == 1 ? in(x, y, 3)
                                      : weights[0] * in(x, y, 0) + weights[1] * in(x, y, 1) + weights[2] * in(x, y, 2);
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    cv::Mat gray;
                    if (format.channels == 3 && arguments.text("weights") == "bt601") {
                        cv::cvtColor(cv::Mat_<cv::Vec3f>(inputs[0]), gray, cv::COLOR_RGB2GRAY);
                    }
                    return gray;
                }};
}

}  // namespace pixelbench
