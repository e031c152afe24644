#include <opencv2/imgproc.hpp>

#include "kernels/opencv/calls.hpp"

namespace pixelbench::kernels::opencv {
namespace {

cv::Size square(int side) {
    return {side, side};
}

/// OpenCV's filters do not wrap.
Call unless_wrapping(const Request& node, const Call& call) {
    return node.border() == cv::BORDER_WRAP ? Call() : call;
}

cv::Size gaussian_size(int size, double sigma) {
    if (size > 0) return square(size);
    return square(sigma > 0 ? static_cast<int>(std::lround(6 * sigma + 1)) | 1 : 5);
}

Call gaussian(const Request& node) {
    const double sigma = node.number("sigma");
    return unless_wrapping(node, [size = gaussian_size(node.integer("size"), sigma), sigma, border = node.border()](
                                     const Images& m) { cv::GaussianBlur(m.in, m.out, size, sigma, sigma, border); });
}

Call box(const Request& node) {
    return unless_wrapping(node, [size = square(node.integer("size")), border = node.border()](const Images& m) {
        cv::blur(m.in, m.out, size, {-1, -1}, border);
    });
}

/// Its border is always `replicate`.
Call median(const Request& node) {
    const int size = node.integer("size");
    if (size > 5 && (!node.is(PixelType::u8) || node.input.channels == 2)) return {};
    return [size](const Images& m) { cv::medianBlur(m.in, m.out, size); };
}

Call bilateral(const Request& node) {
    if (node.is(PixelType::u16) || node.input.channels % 2 == 0) return {};
    return [size = node.integer("size"), color = node.level_of("sigma_color"), space = node.number("sigma_space"),
            border = node.border()](const Images& m) { cv::bilateralFilter(m.in, m.out, size, color, space, border); };
}

Call unsharp(const Request& node) {
    if (node.level_of("threshold") > 0) return {};
    return unless_wrapping(
        node, [sigma = node.number("sigma"), amount = node.number("amount"), border = node.border()](const Images& m) {
            cv::GaussianBlur(m.in, m.spare[0], gaussian_size(0, sigma), sigma, sigma, border);
            cv::addWeighted(m.in, 1 + amount, m.spare[0], -amount, 0, m.out);
        });
}

Call convolve(const Request& node) {
    cv::Mat kernel = node.cells("kernel") * node.number("scale");
    if (node.boolean("flip")) cv::flip(kernel, kernel, -1);
    return unless_wrapping(node, [kernel, offset = node.level_of("offset"), border = node.border()](const Images& m) {
        cv::filter2D(m.in, m.out, -1, kernel, {-1, -1}, offset, border);
    });
}

/// The narrowest type that holds a derivative of the image.
int signed_depth(const cv::Mat& image) {
    return image.depth() == CV_8U ? CV_16S : CV_32F;
}

/// Into the input's type. It may change `derivative`.
void take_absolute(const Images& m, cv::Mat& derivative, cv::OutputArray to) {
    if (m.in.depth() == CV_8U) return cv::convertScaleAbs(derivative, to);
    if (m.in.depth() == CV_32F) return cv::absdiff(derivative, cv::Scalar::all(0), to);
    cv::absdiff(derivative, cv::Scalar::all(0), derivative);
    derivative.convertTo(to, m.in.depth());
}

/// Absolute on integer images, and signed on floats.
Call deriving(const Request& node, const std::function<void(const cv::Mat&, cv::OutputArray)>& derive) {
    return unless_wrapping(node, [derive](const Images& m) {
        if (m.in.depth() == CV_32F) return derive(m.in, m.out);
        derive(m.in, m.spare[0]);
        take_absolute(m, m.spare[0], m.out);
    });
}

Call sobel(const Request& node) {
    const auto derive = [border = node.border()](const cv::Mat& in, cv::OutputArray out, int depth, bool across) {
        cv::Sobel(in, out, depth, across ? 1 : 0, across ? 0 : 1, 3, 1, 0, border);
    };
    if (node.text("output") != "magnitude") {
        return deriving(node, [derive, across = node.text("output") == "x"](const cv::Mat& in, cv::OutputArray out) {
            derive(in, out, signed_depth(in), across);
        });
    }
    if (node.text("norm") == "l2") {
        return unless_wrapping(node, [derive](const Images& m) {
            for (const int axis : {0, 1}) derive(m.in, m.spare[axis], CV_32F, axis == 0);
            cv::magnitude(m.spare[0], m.spare[1], m.spare[0]);
            m.spare[0].convertTo(m.out, m.out.type());
        });
    }
    return unless_wrapping(node, [derive](const Images& m) {
        for (const int axis : {0, 1}) {
            derive(m.in, m.spare[2], signed_depth(m.in), axis == 0);
            take_absolute(m, m.spare[2], m.spare[axis]);
        }
        cv::add(m.spare[0], m.spare[1], m.out);
    });
}

Call laplacian(const Request& node) {
    return deriving(node,
                    [size = node.integer("size"), border = node.border()](const cv::Mat& in, cv::OutputArray out) {
                        cv::Laplacian(in, out, signed_depth(in), size, 1, 0, border);
                    });
}

Call canny(const Request& node) {
    if (!node.is(PixelType::u8) || node.output.channels > 1) return {};
    return [low = node.level_of("low"), high = node.level_of("high"), l2 = node.text("norm") == "l2"](const Images& m) {
        cv::Canny(m.in, m.out, low, high, 3, l2);
    };
}

/// Its border is always `replicate`.
Call adaptive_threshold(const Request& node) {
    const int size = node.integer("size");
    if (!node.is(PixelType::u8, 1) || size < 3) return {};
    const int method = node.text("method") == "mean" ? cv::ADAPTIVE_THRESH_MEAN_C : cv::ADAPTIVE_THRESH_GAUSSIAN_C;
    return [size, method, offset = node.level_of("offset")](const Images& m) {
        cv::adaptiveThreshold(m.in, m.out, 255, method, cv::THRESH_BINARY, size, offset);
    };
}

Call morphing(const Request& node, int mode) {
    const std::map<std::string, int> shapes{
        {"square", cv::MORPH_RECT}, {"cross", cv::MORPH_CROSS}, {"disk", cv::MORPH_ELLIPSE}};
    const cv::Mat element = cv::getStructuringElement(shapes.at(node.text("shape")), square(node.integer("size")));
    return unless_wrapping(node, [mode, element, border = node.border()](const Images& m) {
        cv::morphologyEx(m.in, m.out, mode, element, {-1, -1}, 1, border, cv::Scalar::all(0));
    });
}

Call morphology(const Request& node) {
    const std::map<std::string, int> modes{{"open", cv::MORPH_OPEN},
                                           {"close", cv::MORPH_CLOSE},
                                           {"gradient", cv::MORPH_GRADIENT},
                                           {"tophat", cv::MORPH_TOPHAT},
                                           {"blackhat", cv::MORPH_BLACKHAT}};
    return morphing(node, modes.at(node.text("mode")));
}

}  // namespace

Calls window_calls() {
    return {{"gaussian", gaussian},
            {"box", box},
            {"median", median},
            {"bilateral", bilateral},
            {"unsharp", unsharp},
            {"convolve", convolve},
            {"sobel", sobel},
            {"laplacian", laplacian},
            {"canny", canny},
            {"adaptive_threshold", adaptive_threshold},
            {"erode", [](const Request& node) { return morphing(node, cv::MORPH_ERODE); }},
            {"dilate", [](const Request& node) { return morphing(node, cv::MORPH_DILATE); }},
            {"morphology", morphology}};
}

}  // namespace pixelbench::kernels::opencv
