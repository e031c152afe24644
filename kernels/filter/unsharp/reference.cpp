#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference unsharp_reference() {
    return {.cases = {"sigma=0.4 amount=1.7 threshold=2%", "sigma=1.6"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const double sigma = arguments.number("sigma");
                const Picture blurred =
                    blur(in, cv::getGaussianKernel(cvRound(6 * sigma + 1) | 1, sigma), arguments.text("border"));
                const double threshold = arguments.level("threshold", in.format.type);
                const double amount = arguments.number("amount");
                return in.with_colors([&](int x, int y, int c) {
                    const double detail = in(x, y, c) - blurred(x, y, c);
                    return in(x, y, c) + amount * std::copysign(std::max(std::abs(detail) - threshold, 0.0), detail);
                });
            }};
}

}  // namespace pixelbench
