#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Picture binned(const Picture& in) {
    if (in.format.type != PixelType::f32) return in;
    return {in.format.with(PixelType::u16),
            [&](int x, int y, int c) { return std::floor(static_cast<float>(in(x, y, c)) * 65535 + 0.5F); }};
}

std::vector<std::vector<double>> sorted_channels(const Picture& in) {
    std::vector<std::vector<double>> channels(in.format.channels);
    for (std::size_t i = 0; i < in.samples.size(); ++i) channels[i % channels.size()].push_back(in.samples[i]);
    for (std::vector<double>& channel : channels) std::ranges::sort(channel);
    return channels;
}

double interpolation_weight(const std::string& method, double distance) {
    const double d = std::abs(distance);
    if (method == "linear") return std::max(1 - d, 0.0);
    if (method == "cubic") {
        if (d < 1) return 1.25 * d * d * d - 2.25 * d * d + 1;
        return d < 2 ? -0.75 * (d * d * d - 5 * d * d + 8 * d - 4) : 0;
    }
    if (d < 1e-12) return 1;
    return d < 4 ? 4 * std::sin(CV_PI * d) * std::sin(CV_PI * d / 4) / (CV_PI * CV_PI * d * d) : 0;
}

int interpolation_flag(const std::string& method) {
    const std::map<std::string, int> flags{{"nearest", cv::INTER_NEAREST},
                                           {"linear", cv::INTER_LINEAR},
                                           {"cubic", cv::INTER_CUBIC},
                                           {"area", cv::INTER_AREA},
                                           {"lanczos", cv::INTER_LANCZOS4}};
    return flags.at(method);
}

Picture resampled(const Picture& in, const std::string& method, const std::function<Picture(const Picture&)>& filter) {
    if (method == "nearest" || !in.format.has_alpha()) return filter(in);
    const Picture out = in.alpha_weighted(filter);
    return out.with_colors(
        [&](int x, int y, int c) { return out(x, y, in.format.channels - 1) > 0 ? out(x, y, c) : 0; });
}

Picture warped(const Picture& in, const cv::Matx33d& backward, cv::Size size, const Arguments& arguments) {
    const std::string& method = arguments.text("method");
    const std::string& border = arguments.text("border");
    const bool nearest = method == "nearest";
    const int reach = method == "cubic" ? 2 : 1;
    return resampled(in, method, [&](const Picture& from) {
        std::array<cv::Vec2d, 4> weights;
        return Picture(in.format.with_size(size.width, size.height), [&](int x, int y, int c) {
            const cv::Vec3d place = backward * cv::Vec3d(x, y, 1);
            const double u = place[0] / place[2];
            const double v = place[1] / place[2];
            if (nearest) return from.beyond(cvFloor(u + 0.5), cvFloor(v + 0.5), c, border);
            const int left = cvFloor(u) + 1 - reach;
            const int top = cvFloor(v) + 1 - reach;
            for (int i = 0; c == 0 && i < 2 * reach; ++i)
                weights.at(i) = {interpolation_weight(method, left + i - u), interpolation_weight(method, top + i - v)};
            double sum = 0;
            for (int j = 0; j < 2 * reach; ++j) {
                for (int i = 0; i < 2 * reach; ++i)
                    sum += weights[i][0] * weights[j][1] * from.beyond(left + i, top + j, c, border);
            }
            return sum;
        });
    });
}

Picture each_plane(const Picture& in, const std::function<cv::Mat(const cv::Mat&)>& function) {
    Mats planes;
    cv::split(to_mat(in.rescaled(PixelType::f32)), planes);
    for (cv::Mat& plane : planes) plane = function(plane);
    return {in.format.with(PixelType::f32), [&](int x, int y, int c) { return planes[c].at<double>(y, x); }};
}

cv::Mat structuring_element(const Arguments& arguments) {
    const std::map<std::string, int> shapes{
        {"square", cv::MORPH_RECT}, {"cross", cv::MORPH_CROSS}, {"disk", cv::MORPH_ELLIPSE}};
    return cv::getStructuringElement(shapes.at(arguments.text("shape")),
                                     {arguments.integer("size"), arguments.integer("size")});
}

Picture extreme(const Picture& in, const Arguments& arguments, bool greatest) {
    std::vector<cv::Point> points;
    cv::findNonZero(structuring_element(arguments), points);
    const int radius = arguments.integer("size") / 2;
    const std::string& border = arguments.text("border");
    return in.with_colors([&](int x, int y, int c) {
        double found = in(x, y, c);
        for (const cv::Point& point : points) {
            const double sample = in.beyond(x + point.x - radius, y + point.y - radius, c, border);
            found = greatest ? std::max(found, sample) : std::min(found, sample);
        }
        return found;
    });
}

Reference extreme_reference(bool greatest, std::vector<std::string> cases) {
    return {.cases = std::move(cases),
            .define = [=](const Arguments& arguments,
                          const Pictures& inputs) { return extreme(inputs[0], arguments, greatest); },
            .opencv =
                [=](const Arguments& arguments, const Mats& inputs, const Format&) {
                    return on_padded(inputs[0], arguments.integer("size") / 2, arguments,
                                     [&](const cv::Mat& in, cv::Mat& out) {
                                         cv::morphologyEx(in, out, greatest ? cv::MORPH_DILATE : cv::MORPH_ERODE,
                                                          structuring_element(arguments));
                                     });
                }};
}

}  // namespace pixelbench
