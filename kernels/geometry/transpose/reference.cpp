#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference transpose_reference() {
    return {.cases = {""}, .define = [](const Arguments&, const Pictures& inputs) {
                const Format& format = inputs[0].format;
                return Picture(format.with_size(format.height, format.width),
                               [&](int x, int y, int c) { return inputs[0](y, x, c); });
            }};
}

}  // namespace pixelbench
