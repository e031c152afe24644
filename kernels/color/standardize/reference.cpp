#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference standardize_reference() {
    return {.cases = {"mean=0.485,0.456,0.406 std=0.229,0.224,0.225", "mean=-0.25 std=3"},
            // Those take other counts of numbers.
            .inputs = [](const Format& first) { return std::vector(first.last_is_data ? 0 : 1, first); },
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture in = inputs[0].rescaled(PixelType::f32);
                    const std::vector<double> mean = arguments.numbers("mean");
                    const std::vector<double> deviation = arguments.numbers("std");
                    const int colors = std::max(in.format.color_channels(), static_cast<int>(mean.size()));
                    return Picture(in.format.with_channels(colors + (in.format.has_alpha() ? 1 : 0)),
                                   [&](int x, int y, int c) {
                                       if (c == colors) return in(x, y, in.format.channels - 1);
                                       return (in(x, y, c % in.format.color_channels()) - mean[c % mean.size()]) /
                                              deviation[c % deviation.size()];
                                   });
                }};
}

}  // namespace pixelbench
