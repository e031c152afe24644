#include "tests/kernels/reference.hpp"

namespace pixelbench {

// One text serves every radius. Its weights are lopsided, so that a mirrored or transposed window would show.
Reference custom_reference() {
    const std::string code = R"(code='PARAMETER(gain, 0.9, 0, 2);
        for (int c = 0; c < COLORS; ++c)
            out[c] = gain * (0.5f * at(-RADIUS, RADIUS, c) + 0.3f * at(RADIUS, 0, COLORS - 1 - c) + 0.2f * in[c]);')";
    return {.cases = {"radius=1 " + code, "gain=1.7 " + code, "radius=6 " + code},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const int radius = arguments.integer("radius");
                const std::string& border = arguments.text("border");
                return in.with_colors([&](int x, int y, int c) {
                    const int mirrored = in.format.color_channels() - 1 - c;
                    return arguments.number("gain") *
                           (0.5 * in.beyond(x - radius, y + radius, c, border) +
                            0.3 * in.beyond(x + radius, y, mirrored, border) + 0.2 * in(x, y, c));
                });
            }};
}

}  // namespace pixelbench
