#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference equalize_reference() {
    return {.cases = {""},
            .define =
                [](const Arguments&, const Pictures& inputs) {
                    const Picture bins = binned(inputs[0]);
                    const std::vector<std::vector<double>> sorted = sorted_channels(bins);
                    const double top = full_scale(inputs[0].format.type);
                    return inputs[0].with_colors([&](int x, int y, int c) {
                        const auto above = [&](double level) {
                            return static_cast<double>(sorted[c].end() - std::ranges::upper_bound(sorted[c], level));
                        };
                        const double rest = sorted[c].empty() ? 0 : above(sorted[c].front());
                        return top * (rest == 0 ? bins(x, y, c) / full_scale(bins.format.type)
                                                : std::max(1 - above(bins(x, y, c)) / rest, 0.0));
                    });
                },
            .opencv =
                [](const Arguments&, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    if (format.channels == 1 && format.type == PixelType::u8)
                        cv::equalizeHist(cv::Mat1b(inputs[0]), out);
                    return out;
                },
            .opencv_tolerance = 0.501 / 255};
}

}  // namespace pixelbench
