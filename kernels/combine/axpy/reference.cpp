#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference axpy_reference() {
    return {.cases = {"alpha=0.3", "alpha=-2"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    return Picture(inputs[0].format, [&](int x, int y, int c) {
                        return arguments.number("alpha") * inputs[0](x, y, c) + inputs[1](x, y, c);
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format&) {
                    cv::Mat out;
                    cv::scaleAdd(inputs[0], arguments.number("alpha"), inputs[1], out);
                    return out;
                }};
}

}  // namespace pixelbench
