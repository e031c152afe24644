#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference flatten_reference() {
    return {.cases = {"background=30%", ""}, .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const int colors = in.format.channels < 3 ? 1 : 3;
                const double background = arguments.level("background", in.format.type);
                return Picture(in.format.with_channels(colors), [&](int x, int y, int c) {
                    const double opacity = in.format.has_alpha() ? in(x, y, colors) / full_scale(in.format.type) : 1;
                    return std::lerp(background, in(x, y, c), opacity);
                });
            }};
}

}  // namespace pixelbench
