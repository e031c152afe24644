#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference hadamard_reference() {
    // By butterflies, on each row.
    const auto transform_rows = [](cv::Mat& image, int block) {
        for (int start = 0, size = 0; start < image.cols; start += size) {
            const int left = block == 0 ? image.cols - start : std::min(image.cols - start, block - start % block);
            for (size = 1; 2 * size <= left;) size *= 2;
            for (int distance = 1; distance < size; distance *= 2) {
                for (int i = 0; i < size; ++i) {
                    if ((i & distance) != 0) continue;
                    cv::Mat a = image.col(start + i);
                    cv::Mat b = image.col(start + i + distance);
                    cv::addWeighted(a, std::sqrt(0.5), b, std::sqrt(0.5), 0, a);
                    cv::addWeighted(a, 1, b, -std::sqrt(2.0), 0, b);
                }
            }
        }
    };
    return {.cases = {"variant=tiled", "block=0 variant=tiled"},
            .define = [=](const Arguments& arguments, const Pictures& inputs) {
                Picture out = inputs[0].rescaled(PixelType::f32);
                cv::Mat image = to_mat(out);
                for (int pass = 0; pass < 2; ++pass) {
                    transform_rows(image, arguments.integer("block"));
                    image = cv::Mat(image.t());
                }
                out.samples = image.reshape(1, 1);
                return out;
            }};
}

}  // namespace pixelbench
