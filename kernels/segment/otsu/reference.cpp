#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference otsu_reference() {
    return {.cases = {""},
            .define =
                [](const Arguments&, const Pictures& inputs) {
                    const Picture bins = binned(inputs[0]);
                    std::vector<double> levels;
                    for (const std::vector<double>& sorted : sorted_channels(bins)) {
                        const double total = cv::sum(sorted)[0];
                        double sum = 0;
                        double best = 0;
                        levels.push_back(0);
                        for (std::size_t i = 1; i < sorted.size(); ++i) {
                            sum += sorted[i - 1];
                            const auto below = static_cast<double>(i);
                            const auto above = static_cast<double>(sorted.size() - i);
                            const double variance = below * above * std::pow((total - sum) / above - sum / below, 2);
                            if (sorted[i] == sorted[i - 1] || variance <= best) continue;
                            best = variance;
                            levels.back() = sorted[i - 1];
                        }
                    }
                    return inputs[0].with_colors([&](int x, int y, int c) {
                        return bins(x, y, c) > levels[c] ? full_scale(inputs[0].format.type) : 0.0;
                    });
                },
            .opencv =
                [](const Arguments&, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    if (format.channels == 1 && format.type == PixelType::u8)
                        cv::threshold(cv::Mat1b(inputs[0]), out, 0, 255, cv::THRESH_OTSU);
                    return out;
                }};
}

}  // namespace pixelbench
