#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference matmul_reference() {
    return {.cases = {"variant=library", "variant=tiled", "variant=naive"},
            .inputs = [](const Format& a) { return std::vector{a, a.with_size(a.height + a.width / 2, a.width)}; },
            .define =
                [](const Arguments&, const Pictures& inputs) {
                    const Picture a = inputs[0].rescaled(PixelType::f32);
                    const Picture b = inputs[1].rescaled(PixelType::f32);
                    return Picture(a.format.with_size(b.format.width, a.format.height), [&](int x, int y, int c) {
                        double sum = 0;
                        for (int k = 0; k < a.format.width; ++k) sum += a(k, y, c) * b(x, k, c);
                        return sum;
                    });
                },
            .opencv =
                [](const Arguments&, const Mats& inputs, const Format& format) {
                    return format.channels == 1 ? cv::Mat(inputs[0] * inputs[1] / std::pow(full_scale(format.type), 2))
                                                : cv::Mat();
                }};
}

}  // namespace pixelbench
