#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference channel_reference() {
    return {.cases = {"index=1", "index=0"},
            .inputs = [](const Format& first) { return std::vector(first.channels > 1 ? 1 : 0, first); },
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    return Picture(inputs[0].format.with_channels(1),
                                   [&](int x, int y, int) { return inputs[0](x, y, arguments.integer("index")); });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format&) {
                    cv::Mat out;
                    cv::extractChannel(inputs[0], out, arguments.integer("index"));
                    return out;
                }};
}

}  // namespace pixelbench
