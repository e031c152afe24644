#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference arithmetic_reference() {
    return {.cases = {"mode=multiply", "mode=add", "mode=subtract", "mode=difference", "mode=min", "mode=max"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const std::string& mode = arguments.text("mode");
                return inputs[0].with_colors([&](int x, int y, int c) {
                    const double a = inputs[0](x, y, c);
                    const double b = inputs[1](x, y, c);
                    if (mode == "add") return a + b;
                    if (mode == "subtract") return a - b;
                    if (mode == "multiply") return a * b / full_scale(inputs[0].format.type);
                    if (mode == "difference") return std::abs(a - b);
                    return mode == "min" ? std::min(a, b) : std::max(a, b);
                });
            }};
}

}  // namespace pixelbench
