#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference normalize_reference() {
    return {.cases = {"low=11% high=83%", ""},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    std::vector<double> seen;
                    for (const std::vector<double>& channel : sorted_channels(in))
                        seen.insert(seen.end(), channel.begin(), channel.end());
                    if (seen.empty()) seen = {0};
                    const auto range = std::ranges::minmax(seen);
                    const double low = arguments.level("low", in.format.type);
                    const double high = arguments.level("high", in.format.type);
                    return in.with_colors([&](int x, int y, int c) {
                        return range.min == range.max
                                   ? low
                                   : std::lerp(low, high, (in(x, y, c) - range.min) / (range.max - range.min));
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    cv::normalize(inputs[0], out, arguments.level("low", format.type),
                                  arguments.level("high", format.type), cv::NORM_MINMAX);
                    return out;
                }};
}

}  // namespace pixelbench
