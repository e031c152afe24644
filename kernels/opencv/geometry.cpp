#include <opencv2/imgproc.hpp>

#include "kernels/geometry/resize/resampling.hpp"
#include "kernels/opencv/calls.hpp"

namespace pixelbench::kernels::opencv {
namespace {

Call resize(const Request& node) {
    if (node.boolean("antialias")) return {};
    return [method = node.interpolation()](const Images& m) { cv::resize(m.in, m.out, m.out.size(), 0, 0, method); };
}

Call letterbox(const Request& node) {
    if (node.boolean("antialias")) return {};
    const Format fitted = fitted_within(node.input, node.output.width, node.output.height, node.boolean("enlarge"));
    return [size = cv::Size(fitted.width, fitted.height), method = node.interpolation(),
            fill = node.level_of("fill")](const Images& m) {
        const cv::Size bars = m.out.size() - size;
        cv::resize(m.in, m.spare[0], size, 0, 0, method);
        cv::copyMakeBorder(m.spare[0], m.out, bars.height / 2, bars.height - bars.height / 2, bars.width / 2,
                           bars.width - bars.width / 2, cv::BORDER_CONSTANT, cv::Scalar::all(fill));
    };
}

Call crop(const Request& node) {
    return [corner = cv::Point(node.integer("x"), node.integer("y"))](const Images& m) {
        m.in(cv::Rect(corner, m.out.size())).copyTo(m.out);
    };
}

Call pad(const Request& node) {
    return [top = node.integer("top"), bottom = node.integer("bottom"), left = node.integer("left"),
            right = node.integer("right"), border = node.border(), fill = node.level_of("fill")](const Images& m) {
        cv::copyMakeBorder(m.in, m.out, top, bottom, left, right, border, cv::Scalar::all(fill));
    };
}

Call flip(const Request& node) {
    const int code =
        std::map<std::string, int>{{"horizontal", 1}, {"vertical", 0}, {"both", -1}}.at(node.text("direction"));
    return [code](const Images& m) { cv::flip(m.in, m.out, code); };
}

Call warping(const cv::Mat1d& map, int flags, int border) {
    return [=](const Images& m) {
        (map.rows == 2 ? cv::warpAffine : cv::warpPerspective)(m.in, m.out, map, m.out.size(), flags, border, {});
    };
}

Call rotate(const Request& node) {
    const double angle = node.number("angle");
    const double quarters = std::fmod(angle + 360, 360) / 90;
    if (quarters == 2 || ((quarters == 1 || quarters == 3) && node.boolean("expand"))) {
        return [code = 3 - static_cast<int>(quarters)](const Images& m) { cv::rotate(m.in, m.out, code); };
    }
    const auto centre = [](const Format& format) { return cv::Point2d(format.width - 1, format.height - 1) / 2; };
    cv::Mat1d map = cv::getRotationMatrix2D(centre(node.input), angle, 1);
    map(0, 2) += centre(node.output).x - centre(node.input).x;
    map(1, 2) += centre(node.output).y - centre(node.input).y;
    return warping(map, node.interpolation(), node.border());
}

Call warp(const Request& node) {
    return warping(node.cells("matrix"), node.interpolation() | (node.boolean("inverse") ? cv::WARP_INVERSE_MAP : 0),
                   node.border());
}

Call transpose(const Request& /*node*/) {
    return [](const Images& m) { cv::transpose(m.in, m.out); };
}

}  // namespace

Calls geometry_calls() {
    return {{"resize", resize}, {"letterbox", letterbox}, {"crop", crop}, {"pad", pad},
            {"flip", flip},     {"rotate", rotate},       {"warp", warp}, {"transpose", transpose}};
}

}  // namespace pixelbench::kernels::opencv
