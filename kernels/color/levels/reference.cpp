#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference levels_reference() {
    return {.cases = {"black=12.5% white=81% gamma=1.3 low=5% high=97%", "low=90% high=3%"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const auto level = [&](const char* name) { return arguments.level(name, in.format.type); };
                return in.with_colors([black = level("black"), white = level("white"), low = level("low"),
                                       high = level("high"), &in, &arguments](int x, int y, int c) {
                    double share = (in(x, y, c) - black) / (white - black);
                    if (in.format.type != PixelType::f32) share = std::clamp(share, 0.0, 1.0);
                    return low + (high - low) *
                                     std::copysign(std::pow(std::abs(share), 1 / arguments.number("gamma")), share);
                });
            }};
}

}  // namespace pixelbench
