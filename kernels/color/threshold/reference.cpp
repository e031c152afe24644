#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference threshold_reference() {
    return {.cases = {"level=25%", "level=100", "level=0"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    return in.with_colors([&](int x, int y, int c) {
                        return in(x, y, c) > arguments.level("level", in.format.type) ? full_scale(in.format.type)
                                                                                      : 0.0;
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    cv::threshold(inputs[0], out, arguments.level("level", format.type), full_scale(format.type),
                                  cv::THRESH_BINARY);
                    return out;
                }};
}

}  // namespace pixelbench
