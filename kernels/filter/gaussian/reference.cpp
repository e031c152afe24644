#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference gaussian_reference() {
    const auto size_of = [](const Arguments& arguments) {
        const int derived = static_cast<int>(std::floor(6 * arguments.number("sigma") + 1.5));
        return arguments.integer("size") > 0 ? arguments.integer("size") : derived + 1 - derived % 2;
    };
    return {
        .cases = {"size=5", "size=31", "size=1", "size=3", "size=7", "size=9", "sigma=1.7", "size=5 sigma=3",
                  "sigma=15"},
        .define =
            [=](const Arguments& arguments, const Pictures& inputs) {
                const std::vector<std::vector<double>> halves{
                    {1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}, {60, 51, 30, 13, 4}};
                const int radius = size_of(arguments) / 2;
                const bool tabled = arguments.number("sigma") == 0 && radius <= 4;
                const double sigma = arguments.number("sigma") > 0 ? arguments.number("sigma") : 0.3 * radius + 0.5;
                std::vector<double> weights;
                for (int i = -radius; i <= radius; ++i)
                    weights.push_back(tabled ? halves[radius][std::abs(i)] : std::exp(-i * i / (2 * sigma * sigma)));
                return blur(inputs[0], weights, arguments.text("border"));
            },
        .opencv =
            [=](const Arguments& arguments, const Mats& inputs, const Format&) {
                const int size = size_of(arguments);
                return on_padded(inputs[0], size / 2, arguments, [&](const cv::Mat& in, cv::Mat& out) {
                    cv::GaussianBlur(in, out, {size, size}, arguments.number("sigma"));
                });
            }};
}

}  // namespace pixelbench
