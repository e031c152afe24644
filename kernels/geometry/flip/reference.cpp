#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference flip_reference() {
    return {.cases = {"direction=horizontal", "direction=vertical", "direction=both"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Format& format = inputs[0].format;
                const std::string& direction = arguments.text("direction");
                return Picture(format, [&](int x, int y, int c) {
                    return inputs[0](direction == "vertical" ? x : format.width - 1 - x,
                                     direction == "horizontal" ? y : format.height - 1 - y, c);
                });
            }};
}

}  // namespace pixelbench
