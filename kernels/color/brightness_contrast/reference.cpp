#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference brightness_contrast_reference() {
    return {.cases = {"brightness=-7% contrast=1.37"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const double middle = full_scale(in.format.type) / 2.0;
                const double brightness = arguments.level("brightness", in.format.type);
                return in.with_colors([&](int x, int y, int c) {
                    return (in(x, y, c) - middle) * arguments.number("contrast") + middle + brightness;
                });
            }};
}

}  // namespace pixelbench
