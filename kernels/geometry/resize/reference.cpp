#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference resize_reference() {
    const auto size_of = [](const Arguments& arguments, const Format& in) {
        cv::Size size(arguments.integer("width"), arguments.integer("height"));
        const double scale = size.width > 0 ? 1.0 * size.width / in.width : arguments.number("scale");
        if (size.empty()) size = scaled_size(in, scale);
        return arguments.boolean("enlarge")
                   ? size
                   : cv::Size(std::min(size.width, in.width), std::min(size.height, in.height));
    };
    return {
        .cases = {"scale=0.7", "width=71 height=19 method=cubic", "scale=0.13 method=area", "scale=1.3 method=lanczos",
                  "width=23 height=29 method=nearest", "width=11 method=area", "scale=0.5",
                  "scale=0.3 method=lanczos antialias=true", "width=40 height=4 method=cubic antialias=true",
                  "scale=0.5 antialias=true", "width=23 height=29 method=nearest_exact enlarge=false"},
        .define =
            [=](const Arguments& arguments, const Pictures& inputs) {
                return resized(inputs[0], size_of(arguments, inputs[0].format), arguments.text("method"),
                               arguments.boolean("antialias"));
            },
        .opencv =
            [=](const Arguments& arguments, const Mats& inputs, const Format& format) {
                cv::Mat out;
                // OpenCV's own nearest_exact keeps its step in 16 bits, and so misses some centres.
                if (arguments.boolean("antialias") || arguments.text("method") == "nearest_exact") return out;
                cv::resize(inputs[0], out, size_of(arguments, format), 0, 0,
                           interpolation_flag(arguments.text("method")));
                return out;
            },
        // OpenCV keeps positions as floats.
        .opencv_tolerance = 3e-5,
        .error_by_opacity = true};
}

}  // namespace pixelbench
