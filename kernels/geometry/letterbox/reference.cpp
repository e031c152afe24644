#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference letterbox_reference() {
    const auto place_of = [](const Arguments& arguments, const Format& in) {
        const cv::Size whole(arguments.integer("width"), arguments.integer("height"));
        const cv::Size size = scaled_size(in, std::min({1.0 * whole.width / in.width, 1.0 * whole.height / in.height,
                                                        arguments.boolean("enlarge") ? 1e9 : 1}));
        return cv::Rect({(whole.width - size.width) / 2, (whole.height - size.height) / 2}, size);
    };
    return {.cases = {"width=32 height=32 fill=40%", "width=21 height=50 enlarge=false antialias=true"},
            .define =
                [=](const Arguments& arguments, const Pictures& inputs) {
                    const Format& format = inputs[0].format;
                    const cv::Rect place = place_of(arguments, format);
                    const Picture fitted = place.size() == cv::Size(format.width, format.height)
                                               ? inputs[0]
                                               : resized(inputs[0], place.size(), arguments.text("method"),
                                                         arguments.boolean("antialias"));
                    const double fill = arguments.level("fill", format.type);
                    return Picture(format.with_size(arguments.integer("width"), arguments.integer("height")),
                                   [&](int x, int y, int c) {
                                       return place.contains({x, y}) ? fitted(x - place.x, y - place.y, c) : fill;
                                   });
                },
            .opencv =
                [=](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    if (arguments.boolean("antialias")) return cv::Mat();
                    cv::Mat out(arguments.integer("height"), arguments.integer("width"), inputs[0].type(),
                                cv::Scalar::all(arguments.level("fill", format.type)));
                    const cv::Rect place = place_of(arguments, format);
                    cv::resize(inputs[0], out(place), place.size());
                    return out;
                },
            // OpenCV keeps positions as floats.
            .opencv_tolerance = 3e-5,
            .error_by_opacity = true};
}

}  // namespace pixelbench
