#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference low_rank_reference() {
    return {.cases = {"rank=11 variant=tiled", "rank=2 iterations=0"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Format& format = inputs[0].format;
                const int rank = std::min({arguments.integer("rank"), format.width, format.height});
                const cv::Mat guess = to_mat(Picture(noise_image({format.height, rank, 1, PixelType::f32}))) - 0.5;
                return each_plane(inputs[0], [&](const cv::Mat& plane) {
                    cv::Mat span = cv::SVD(guess * plane).vt;
                    for (int i = 0; i < arguments.integer("iterations"); ++i)
                        span = cv::SVD(span * plane.t() * plane).vt;
                    return cv::Mat(plane * span.t() * span);
                });
            }};
}

}  // namespace pixelbench
