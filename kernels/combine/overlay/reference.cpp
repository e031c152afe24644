#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference overlay_reference() {
    const auto define = [](const Arguments& arguments, const Pictures& inputs) {
        const Picture a = inputs[0].rescaled(PixelType::f32);
        Picture b = inputs[1].rescaled(PixelType::f32);
        const double scale = arguments.number("scale") *
                             std::min(1.0 * a.format.width / b.format.width, 1.0 * a.format.height / b.format.height);
        if (scale > 0) b = resized(b, scaled_size(b.format, scale), "linear", true);
        const std::string& anchor = arguments.text("anchor");
        const int margin = cvFloor(arguments.length("margin", std::min(a.format.width, a.format.height)) + 0.5);
        const auto start = [&](const char* near, const char* far, int room) {
            if (anchor.find(near) != std::string::npos) return margin;
            return anchor.find(far) != std::string::npos ? room - margin : room / 2;
        };
        const cv::Rect place(start("left", "right", a.format.width - b.format.width),
                             start("top", "bottom", a.format.height - b.format.height), b.format.width,
                             b.format.height);
        const int colors = std::max(a.format.channels, b.format.channels) < 3 ? 1 : 3;
        const Picture out(a.format.with_channels(colors + 1 - a.format.channels % 2), [&](int x, int y, int c) {
            const double under = c == colors ? a(x, y, a.format.channels - 1) : a(x, y, a.format.channels < 3 ? 0 : c);
            if (!place.contains({x, y}) || (c == colors && !a.format.has_alpha())) return under;
            const auto over = [&](int channel) { return b(x - place.x, y - place.y, channel); };
            const double of_b = arguments.number("opacity") * (b.format.has_alpha() ? over(b.format.channels - 1) : 1);
            const double of_a = (1 - of_b) * (a.format.has_alpha() ? a(x, y, a.format.channels - 1) : 1);
            if (c == colors) return of_a + of_b;
            return of_b > 0 ? std::lerp(under, over(b.format.channels < 3 ? 0 : c), of_b / (of_a + of_b)) : under;
        });
        return out.rescaled(inputs[0].format.type);
    };
    return {.cases = {"margin=10% scale=0.6 opacity=0.7", "anchor=top_left margin=2", "anchor=center opacity=0.4",
                      "anchor=bottom scale=1", "anchor=right margin=300"},
            .inputs =
                [](const Format& a) {
                    const int turn = a.channels + 2 * static_cast<int>(a.type);
                    const Format b{13, 8, (turn + 2) % 4 + 1, static_cast<PixelType>(turn / 2 % 3)};
                    return std::vector{a, b.as_data(a.last_is_data)};
                },
            .define = define,
            .error_by_opacity = true};
}

}  // namespace pixelbench
