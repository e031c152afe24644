#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference box_reference() {
    return {.cases = {"size=3", "size=11"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    return blur(inputs[0], std::vector(arguments.integer("size"), 1.0), arguments.text("border"));
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format&) {
                    const int size = arguments.integer("size");
                    return on_padded(inputs[0], size / 2, arguments,
                                     [&](const cv::Mat& in, cv::Mat& out) { cv::blur(in, out, {size, size}); });
                }};
}

}  // namespace pixelbench
