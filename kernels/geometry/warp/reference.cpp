#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference warp_reference() {
    const auto backward = [](const Arguments& arguments) {
        cv::Matx33d matrix = cv::Matx33d::eye();
        std::ranges::copy(arguments.matrix("matrix").cells, matrix.val);
        return arguments.boolean("inverse") ? matrix : matrix.inv();
    };
    const auto size_of = [](const Arguments& arguments, const Format& in) {
        return arguments.integer("width") > 0 ? cv::Size(arguments.integer("width"), arguments.integer("height"))
                                              : cv::Size(in.width, in.height);
    };
    return {.cases = {"matrix=1.21,0.13,-2.3;-0.07,0.93,1.7",
                      "matrix=0.9,0.1,-1;0.05,1.1,-2;0.0013,0.0021,1 inverse=true method=cubic width=35 height=9",
                      "matrix=0.7313,0.2171,1.1;-0.3119,1.4273,0.2;0.00031,-0.00017,1.1 method=nearest"},
            .define =
                [=](const Arguments& arguments, const Pictures& inputs) {
                    return warped(inputs[0], backward(arguments), size_of(arguments, inputs[0].format), arguments);
                },
            .opencv =
                [=](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    if (arguments.text("border") != "constant") return out;
                    cv::warpPerspective(inputs[0], out, backward(arguments), size_of(arguments, format),
                                        interpolation_flag(arguments.text("method")) | cv::WARP_INVERSE_MAP);
                    return out;
                },
            // OpenCV rounds positions to 1/32 of a pixel.
            .opencv_tolerance = 0.04,
            .error_by_opacity = true};
}

}  // namespace pixelbench
