#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference invert_reference() {
    return {.cases = {""}, .define = [](const Arguments&, const Pictures& inputs) {
                const Picture& in = inputs[0];
                return in.with_colors([&](int x, int y, int c) { return full_scale(in.format.type) - in(x, y, c); });
            }};
}

}  // namespace pixelbench
