#include "tests/kernels/reference.hpp"

namespace pixelbench {

namespace canny_definition {

/// Its three channels are the gradient's size, and the step to the neighbour that it points at.
Picture gradients(const Picture& in, bool l2) {
    const std::string border = "replicate";
    cv::Vec3d found;
    return {in.format.with_channels(3), [&](int x, int y, int part) {
                if (part > 0) return found[part];
                found = {};
                for (int c = 0; c < in.format.color_channels(); ++c) {
                    cv::Point2d g;
                    for (int i = 0; i < 9; ++i) {
                        const cv::Point d(i % 3 - 1, i / 3 - 1);
                        g += cv::Point2d(d.x * (2 - d.y * d.y), d.y * (2 - d.x * d.x)) *
                             in.beyond(x + d.x, y + d.y, c, border);
                    }
                    const double size = l2 ? std::sqrt(g.dot(g)) : std::abs(g.x) + std::abs(g.y);
                    if (size <= found[0]) continue;
                    found = {size, g.x * g.y < 0 ? -1.0 : 1.0, 1};
                    if (std::abs(g.y) * 32768 < std::abs(g.x) * 13573) found = {size, 1, 0};
                    if (std::abs(g.y) * 32768 > std::abs(g.x) * 79109) found = {size, 0, 1};
                }
                return found[0];
            }};
}

Picture edges(const Arguments& arguments, const Pictures& inputs) {
    const Picture& in = inputs[0];
    const Picture gradient = gradients(in, arguments.text("norm") == "l2");
    const double low = arguments.level("low", in.format.type);
    const double high = arguments.level("high", in.format.type);
    const Picture ridges(in.format.with_channels(1), [&](int x, int y, int) {
        const cv::Point step(cvRound(gradient(x, y, 1)), cvRound(gradient(x, y, 2)));
        const double size = gradient(x, y, 0);
        const double after = gradient.beyond(x + step.x, y + step.y, 0, "constant");
        const bool peak = size > gradient.beyond(x - step.x, y - step.y, 0, "constant") &&
                          (step.x * step.y == 0 ? size >= after : size > after);
        return peak && size > low ? size : 0;
    });
    cv::Mat1i components;
    std::vector<bool> kept(cv::connectedComponents(to_mat(ridges) > 0, components));
    for (int i = 0; i < in.format.pixels(); ++i) {
        if (ridges.samples[i] > high) kept[components(i)] = true;
    }
    return {in.format.with_channels(in.format.has_alpha() ? 2 : 1), [&](int x, int y, int c) {
                if (c == 1) return in(x, y, in.format.channels - 1);
                return kept[components(y, x)] ? full_scale(in.format.type) : 0.0;
            }};
}

}  // namespace canny_definition

Reference canny_reference() {
    return {.cases = {"low=71% high=371%", "low=150% high=290% norm=l2"},
            .define = canny_definition::edges,
            .opencv = [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                cv::Mat out;
                if (format.type != PixelType::u8) return out;
                inputs[0].convertTo(out, CV_8U);
                cv::Canny(out.clone(), out, arguments.level("low", format.type), arguments.level("high", format.type),
                          3, arguments.text("norm") == "l2");
                return out;
            }};
}

}  // namespace pixelbench
