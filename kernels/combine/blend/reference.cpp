#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference blend_reference() {
    return {
        .cases = {"amount=0.37", "amount=1"},
        .inputs =
            [](const Format& a) {
                if (a.type == PixelType::u16) return std::vector{a, a};
                return std::vector{
                    a, a,
                    a.with_channels(a.channels == 3 ? 4 : 1).with(a.channels == 1 ? PixelType::f32 : PixelType::u8)};
            },
        .define =
            [](const Arguments& arguments, const Pictures& inputs) {
                const Format& format = inputs[0].format;
                const Picture mask = inputs.back().rescaled(PixelType::f32);
                const int alpha = format.color_channels();
                return Picture(format, [&](int x, int y, int c) {
                    double share = arguments.number("amount");
                    if (inputs.size() == 3)
                        share *= mask.format.channels < 3 ? mask(x, y, 0)
                                                          : (mask(x, y, 0) + mask(x, y, 1) + mask(x, y, 2)) / 3;
                    const double of_a = (1 - share) * (format.has_alpha() ? inputs[0](x, y, alpha) : 1);
                    const double of_b = share * (format.has_alpha() ? inputs[1](x, y, alpha) : 1);
                    if (c == alpha) return of_a + of_b;
                    return std::lerp(inputs[0](x, y, c), inputs[1](x, y, c),
                                     of_a + of_b > 0 ? of_b / (of_a + of_b) : share);
                });
            },
        .opencv =
            [](const Arguments& arguments, const Mats& inputs, const Format&) {
                cv::Mat out;
                const double amount = arguments.number("amount");
                if (inputs.size() == 2) cv::addWeighted(inputs[0], 1 - amount, inputs[1], amount, 0, out);
                return out;
            },
        .error_by_opacity = true};
}

}  // namespace pixelbench
