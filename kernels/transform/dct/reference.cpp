#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference dct_reference() {
    return {.cases = {"", "block=8", "block=8 inverse=true variant=tiled", "inverse=true variant=naive"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const bool inverse = arguments.boolean("inverse");
                    const int block = arguments.integer("block");
                    const auto along = [&](int position, int length, const auto& sample) {
                        const int start = block == 0 ? 0 : position / block * block;
                        const int size = block == 0 ? length : std::min(block, length - start);
                        double sum = 0;
                        for (int i = 0; i < size; ++i) {
                            const int frequency = inverse ? i : position - start;
                            const int place = inverse ? position - start : i;
                            sum += sample(start + i) * std::sqrt((frequency > 0 ? 2.0 : 1.0) / size) *
                                   std::cos(CV_PI * (place + 0.5) * frequency / size);
                        }
                        return sum;
                    };
                    const Picture in = inputs[0].rescaled(PixelType::f32);
                    const Picture rows(in.format, [&](int x, int y, int c) {
                        return along(x, in.format.width, [&](int i) { return in(i, y, c); });
                    });
                    return Picture(in.format, [&](int x, int y, int c) {
                        return along(y, in.format.height, [&](int i) { return rows(x, i, c); });
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    if (format.channels != 1 || format.width % 2 != 0 || format.height % 2 != 0) return cv::Mat();
                    cv::Mat out = inputs[0] / full_scale(format.type);
                    const int block = arguments.integer("block") > 0 ? arguments.integer("block") : max_side;
                    for (int y = 0; y < out.rows; y += block) {
                        for (int x = 0; x < out.cols; x += block) {
                            const cv::Mat part = out(cv::Rect(x, y, block, block) & cv::Rect({}, out.size()));
                            cv::dct(part.clone(), part, arguments.boolean("inverse") ? cv::DCT_INVERSE : 0);
                        }
                    }
                    return out;
                }};
}

}  // namespace pixelbench
