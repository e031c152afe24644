#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference resize_reference() {
    const auto size_of = [](const Arguments& arguments, const Format& in) {
        const cv::Size given(arguments.integer("width"), arguments.integer("height"));
        if (!given.empty()) return given;
        const double scale = given.width > 0 ? 1.0 * given.width / in.width : arguments.number("scale");
        return cv::Size(std::max(1, cvFloor(in.width * scale + 0.5)), std::max(1, cvFloor(in.height * scale + 0.5)));
    };
    return {
        .cases = {"scale=0.7", "width=71 height=19 method=cubic", "scale=0.13 method=area", "scale=1.3 method=lanczos",
                  "width=23 height=29 method=nearest", "width=11 method=area", "scale=0.5"},
        .define =
            [=](const Arguments& arguments, const Pictures& inputs) {
                const std::string& method = arguments.text("method");
                const cv::Size size = size_of(arguments, inputs[0].format);
                const auto along = [&](int position, int from, int to, const auto& sample) {
                    if (method == "nearest") return sample(position * from / to);
                    const double start = 1.0 * position * from / to;
                    const double end = (position + 1.0) * from / to;
                    double sum = 0;
                    double total = 0;
                    for (int i = cvFloor(start) - 4; i < end + 4; ++i) {
                        const double weight = method == "area"
                                                  ? std::max(0.0, std::min(end, i + 1.0) - std::max(start, 1.0 * i))
                                                  : interpolation_weight(method, i + 0.5 - (start + end) / 2);
                        sum += weight * sample(std::clamp(i, 0, from - 1));
                        total += weight;
                    }
                    return sum / total;
                };
                return resampled(inputs[0], method, [&](const Picture& in) {
                    const Picture rows(in.format.with_size(size.width, in.format.height), [&](int x, int y, int c) {
                        return along(x, in.format.width, size.width, [&](int i) { return in(i, y, c); });
                    });
                    return Picture(in.format.with_size(size.width, size.height), [&](int x, int y, int c) {
                        return along(y, in.format.height, size.height, [&](int i) { return rows(x, i, c); });
                    });
                });
            },
        .opencv =
            [=](const Arguments& arguments, const Mats& inputs, const Format& format) {
                cv::Mat out;
                cv::resize(inputs[0], out, size_of(arguments, format), 0, 0,
                           interpolation_flag(arguments.text("method")));
                return out;
            },
        // OpenCV keeps positions as floats.
        .opencv_tolerance = 3e-5,
        .error_by_opacity = true};
}

}  // namespace pixelbench
