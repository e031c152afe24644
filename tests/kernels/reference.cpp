#include "tests/kernels/reference.hpp"

#include <numeric>

namespace pixelbench {
namespace {

/// By folding step by step; -1 for the constant.
int fold(int position, int size, std::string_view border) {
    const bool wraps = border == "wrap";
    const bool constant = border == "constant";
    const bool replicates = border == "replicate";
    const int edge = border == "reflect" ? 1 : 0;
    while (position < 0 || position >= size) {
        if (constant) return -1;
        if (replicates || size == 1) return position < 0 ? 0 : size - 1;
        if (wraps) {
            position += position < 0 ? size : -size;
        } else {
            position = position < 0 ? -position - edge : 2 * (size - 1) - position + edge;
        }
    }
    return position;
}

}  // namespace

Picture::Picture(const Format& of, const Function& sample) : format(of) {
    samples.reserve(format.pixels() * format.channels);
    for (int y = 0; y < format.height; ++y) {
        for (int x = 0; x < format.width; ++x) {
            for (int channel = 0; channel < format.channels; ++channel) samples.push_back(sample(x, y, channel));
        }
    }
}

Picture::Picture(const Image& image)
    : Picture(image.format(), [&](int x, int y, int channel) { return image.at(x, y, channel); }) {}

double Picture::outside(int x, int y, int channel, const std::string& border) const {
    x = fold(x, format.width, border);
    y = fold(y, format.height, border);
    return x < 0 || y < 0 ? 0 : (*this)(x, y, channel);
}

Picture Picture::with_colors(const Function& sample) const {
    return {format,
            [&](int x, int y, int c) { return c < format.color_channels() ? sample(x, y, c) : (*this)(x, y, c); }};
}

Picture Picture::rescaled(PixelType type) const {
    return {format.with(type),
            [&](int x, int y, int c) { return (*this)(x, y, c) * full_scale(type) / full_scale(format.type); }};
}

Picture Picture::alpha_weighted(const std::function<Picture(const Picture&)>& filter) const {
    if (!format.has_alpha()) return filter(*this);
    const int alpha = format.channels - 1;
    const Picture sums =
        filter(with_colors([&](int x, int y, int c) { return (*this)(x, y, c) * (*this)(x, y, alpha); }));
    return sums.with_colors(
        [&](int x, int y, int c) { return sums(x, y, alpha) == 0 ? 0 : sums(x, y, c) / sums(x, y, alpha); });
}

Picture blur(const Picture& in, const std::vector<double>& weights, const std::string& border) {
    const int radius = static_cast<int>(weights.size()) / 2;
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto along = [&](const Picture& from, int dx, int dy) {
        return Picture(from.format, [&](int x, int y, int c) {
            double sum = 0;
            for (int i = -radius; i <= radius; ++i)
                sum += weights[i + radius] * from.beyond(x + i * dx, y + i * dy, c, border);
            return sum / total;
        });
    };
    return in.alpha_weighted([&](const Picture& weighted) { return along(along(weighted, 0, 1), 1, 0); });
}

cv::Mat to_mat(const Matrix& matrix) {
    return cv::Mat(matrix.cells, true).reshape(1, matrix.rows);
}

cv::Mat to_mat(const Picture& picture) {
    return cv::Mat(picture.samples, true).reshape(picture.format.channels, picture.format.height);
}

cv::Mat on_padded(const cv::Mat& in, int radius, const Arguments& arguments,
                  const std::function<void(const cv::Mat&, cv::Mat&)>& filter) {
    const std::map<std::string, int> borders{{"reflect101", cv::BORDER_REFLECT_101},
                                             {"reflect", cv::BORDER_REFLECT},
                                             {"replicate", cv::BORDER_REPLICATE},
                                             {"wrap", cv::BORDER_WRAP},
                                             {"constant", cv::BORDER_CONSTANT}};
    cv::Mat padded;
    cv::Mat out;
    cv::copyMakeBorder(in, padded, radius, radius, radius, radius, borders.at(arguments.text("border")));
    filter(padded, out);
    return out(cv::Rect(radius, radius, in.cols, in.rows));
}

}  // namespace pixelbench
