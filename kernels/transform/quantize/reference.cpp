#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference quantize_reference() {
    return {
        .cases = {"quality=50 tables=ycbcr", "quality=20", "quality=85 tables=ycbcr"},
        .inputs =
            [](const Format& first) {
                return std::vector(first.type == PixelType::u16 && first.channels != 2 ? 0 : 1,
                                   first.with(PixelType::f32));
            },
        .define =
            [](const Arguments& arguments, const Pictures& inputs) {
                const Matrix luma = parse_matrix(
                    "16 11 10 16 24 40 51 61; 12 12 14 19 26 58 60 55; 14 13 16 24 40 57 69 56; 14 17 22 29 51 87 80 "
                    "62;"
                    "18 22 37 56 68 109 103 77; 24 35 55 64 81 104 113 92; 49 64 78 87 103 121 120 101; 72 92 95 98 "
                    "112 100 103 99");
                const Matrix chroma = parse_matrix("17 18 24 47; 18 21 26 66; 24 26 56 99; 47 66 99 99");
                const double quality = arguments.number("quality");
                const double percent = quality < 50 ? std::floor(5000 / quality) : 200 - 2 * quality;
                const bool has_chroma = arguments.text("tables") == "ycbcr";
                return inputs[0].with_colors([&](int x, int y, int c) {
                    double step = luma.at(y % 8, x % 8);
                    if (has_chroma && (c == 1 || c == 2) && inputs[0].format.channels >= 3)
                        step = std::max(x % 8, y % 8) < 4 ? chroma.at(y % 8, x % 8) : 99;
                    step = std::clamp(std::floor(step * percent / 100 + 0.5), 1.0, 255.0);
                    // In float, as the coefficient is: which way a near tie goes is not a matter of precision.
                    return std::floor(static_cast<float>(inputs[0](x, y, c)) * 255 / static_cast<float>(step) + 0.5F) *
                           step / 255;
                });
            }};
}

}  // namespace pixelbench
