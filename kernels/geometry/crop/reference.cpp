#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference crop_reference() {
    return {
        .cases = {"x=3 y=2", "x=1 width=4 height=5"},
        .inputs = [](const Format& first) { return std::vector{first.with_size(first.width + 4, first.height + 4)}; },
        .define =
            [](const Arguments& arguments, const Pictures& inputs) {
                const int left = arguments.integer("x");
                const int top = arguments.integer("y");
                Format format =
                    inputs[0].format.with_size(inputs[0].format.width - left, inputs[0].format.height - top);
                if (arguments.integer("width") > 0) format.width = arguments.integer("width");
                if (arguments.integer("height") > 0) format.height = arguments.integer("height");
                return Picture(format, [&](int x, int y, int c) { return inputs[0](left + x, top + y, c); });
            }};
}

}  // namespace pixelbench
