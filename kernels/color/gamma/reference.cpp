#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference gamma_reference() {
    return {.cases = {"gamma=2.2", "gamma=0.4"}, .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const double top = full_scale(in.format.type);
                const double power = 1 / arguments.number("gamma");
                return in.with_colors([&](int x, int y, int c) { return top * std::pow(in(x, y, c) / top, power); });
            }};
}

}  // namespace pixelbench
