#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference rotate_reference() {
    return {.cases = {"angle=90", "angle=-90", "angle=180", "angle=3.7", "angle=-113 expand=false"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    const double angle = arguments.number("angle");
                    cv::Matx33d forward = cv::Matx33d::eye();
                    std::ranges::copy(cv::getRotationMatrix2D_({0, 0}, angle, 1).val, forward.val);
                    cv::Size size(in.format.width, in.format.height);
                    if (arguments.boolean("expand")) {
                        const auto extent = [&](int row) {
                            return cvCeil(std::abs(forward(row, 0)) * in.format.width +
                                          std::abs(forward(row, 1)) * in.format.height - 1e-6);
                        };
                        size = {extent(0), extent(1)};
                    }
                    const auto from_centre = [](int width, int height) {
                        return cv::Matx33d(1, 0, (width - 1) / 2.0, 0, 1, (height - 1) / 2.0, 0, 0, 1);
                    };
                    const cv::Matx33d backward = from_centre(in.format.width, in.format.height) *
                                                 (from_centre(size.width, size.height) * forward).inv();
                    if (std::fmod(angle, 90) != 0) return warped(in, backward, size, arguments);
                    return Picture(in.format.with_size(size.width, size.height), [&](int x, int y, int c) {
                        const cv::Vec3d place = backward * cv::Vec3d(x, y, 1);
                        return in(cvRound(place[0]), cvRound(place[1]), c);
                    });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format&) {
                    cv::Mat out;
                    if (arguments.number("angle") == 90) cv::rotate(inputs[0], out, cv::ROTATE_90_COUNTERCLOCKWISE);
                    return out;
                },
            .error_by_opacity = true};
}

}  // namespace pixelbench
