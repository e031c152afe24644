#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/graph/parameter.hpp"
#include "tests/peers/cases.hpp"
#include "tests/peers/nvidia/peer.hpp"

namespace pixelbench {
namespace {

using Call = std::function<void(const Frames&)>;

Call resize(double scale, int method) {
    return [=](const Frames& f) {
        const auto scaled = [scale](int side) { return static_cast<int>(std::lround(side * scale)); };
        cv::resize(f.in, f.out, {scaled(f.in.cols()), scaled(f.in.rows())}, 0, 0, method);
    };
}

PeerCase warp(const std::string& name, const Format& input, int rows, const std::string& method, int flag) {
    const double* cells = rows == 2 ? &affine_map[0][0] : &perspective_map[0][0];
    const Matrix matrix{rows, 3, {cells, cells + 3 * rows}};
    const Call call = [flag, map = cv::Mat(matrix.cells, true).reshape(1, rows)](const Frames& f) {
        (map.rows == 2 ? cv::warpAffine : cv::warpPerspective)(f.in, f.out, map, f.in.size(), flag, cv::BORDER_CONSTANT,
                                                               {});
    };
    // OpenCV rounds positions to 1/32 of a pixel, and for nearest to 1/1024.
    return {.name = name,
            .chain = "warp method=" + method + " matrix=" + to_text(matrix),
            .input = input,
            .opencv = call,
            .tolerance = 0.04,
            .stray_share = 0.003};
}

void add_geometry(std::vector<PeerCase>& cases) {
    for (const auto& [kind, input] : {std::pair<std::string, Format>(" gray", gray), {" rgb", rgb}}) {
        cases.insert(cases.end(),
                     {{"flip" + kind, "flip", input, [](const Frames& f) { cv::flip(f.in, f.out, 1); }},
                      {"flip vertical" + kind, "flip direction=vertical", input,
                       [](const Frames& f) { cv::flip(f.in, f.out, 0); }},
                      {"crop" + kind, "crop x=101 y=50", input,
                       [](const Frames& f) {
                           const cv::Rect part(101, 50, f.in.cols() - 101, f.in.rows() - 50);
                           f.in.isUMat() ? f.in.getUMat()(part).copyTo(f.out) : f.in.getMat()(part).copyTo(f.out);
                       }},
                      {"pad" + kind, "pad left=37 top=37 right=37 bottom=37", input,
                       [](const Frames& f) { cv::copyMakeBorder(f.in, f.out, 37, 37, 37, 37, cv::BORDER_CONSTANT); }},
                      {"transpose" + kind, "transpose", input, [](const Frames& f) { cv::transpose(f.in, f.out); }},
                      {"resize linear 0.5" + kind, "resize scale=0.5", input, resize(0.5, cv::INTER_LINEAR)},
                      {"resize linear 0.7" + kind, "resize scale=0.7", input, resize(0.7, cv::INTER_LINEAR)},
                      warp("warp affine" + kind, input, 2, "linear", cv::INTER_LINEAR)});
    }
    cases.insert(cases.end(),
                 {{"rotate 90 rgb", "rotate angle=90", rgb,
                   [](const Frames& f) { cv::rotate(f.in, f.out, cv::ROTATE_90_COUNTERCLOCKWISE); }},
                  {"resize linear 1.5 rgb", "resize scale=1.5", rgb, resize(1.5, cv::INTER_LINEAR)},
                  // OpenCV's OpenCL kernel finds positions in float, which moves one column of 5375 at the odd size.
                  {.name = "resize nearest 0.7 rgb",
                   .chain = "resize scale=0.7 method=nearest",
                   .input = rgb,
                   .opencv = resize(0.7, cv::INTER_NEAREST),
                   .stray_share = 0.001},
                  {"resize cubic 0.7 rgb", "resize scale=0.7 method=cubic", rgb, resize(0.7, cv::INTER_CUBIC)},
                  {"resize lanczos 0.7 rgb", "resize scale=0.7 method=lanczos", rgb, resize(0.7, cv::INTER_LANCZOS4)},
                  {"resize area 0.125 rgb", "resize scale=0.125 method=area", rgb, resize(0.125, cv::INTER_AREA)},
                  warp("warp nearest rgb", rgb, 2, "nearest", cv::INTER_NEAREST),
                  warp("warp cubic rgb", rgb, 2, "cubic", cv::INTER_CUBIC),
                  warp("warp perspective rgb", rgb, 3, "linear", cv::INTER_LINEAR)});
}

Call convert(int code) {
    return [code](const Frames& f) { cv::cvtColor(f.in, f.out, code); };
}

Call look_up(const std::function<double(double)>& curve) {
    cv::Mat1b table(1, 256);
    for (int level = 0; level < 256; ++level) table(level) = cv::saturate_cast<uchar>(255 * curve(level / 255.0));
    return [table](const Frames& f) { cv::LUT(f.in, table, f.out); };
}

void add_points(std::vector<PeerCase>& cases) {
    cases.insert(
        cases.end(),
        {// OpenCV's turn of hue is 256 levels where ours is 255, so a few reds lie at opposite ends.
         {.name = "colorspace to hsv",
          .chain = "colorspace to=hsv",
          .input = rgb,
          .opencv = convert(cv::COLOR_RGB2HSV_FULL),
          .stray_share = 0.01},
         {"colorspace from hsv", "colorspace from=hsv", rgb, convert(cv::COLOR_HSV2RGB_FULL)},
         {"colorspace to ycbcr", "colorspace to=ycbcr", rgb,
          [](const Frames& f) {
              cv::transform(f.in, f.out,
                            cv::Matx34f(0.299F, 0.587F, 0.114F, 0, -0.168736F, -0.331264F, 0.5F, 128, 0.5F, -0.418688F,
                                        -0.081312F, 128));
          }},
         {.name = "colorspace to lab",
          .chain = "colorspace to=lab",
          .input = rgb,
          .opencv = convert(cv::COLOR_RGB2Lab),
          .tolerance = 3.5 / 255},
         {.name = "colorspace from lab",
          .chain = "colorspace from=lab",
          .input = rgb,
          .opencv = convert(cv::COLOR_Lab2RGB),
          .tolerance = 3.5 / 255},
         {"channel", "channel index=1", rgb, [](const Frames& f) { cv::extractChannel(f.in, f.out, 1); }},
         {"merge", "merge", gray,
          [](const Frames& f) {
              f.in.isUMat() ? cv::merge(std::vector{f.in.getUMat(), f.in2.getUMat()}, f.out)
                            : cv::merge(std::vector{f.in.getMat(), f.in2.getMat()}, f.out);
          }},
         {"levels", "levels black=10% white=90%", rgb, look_up([](double share) { return (share - 0.1) / 0.8; })},
         {"gamma", "gamma gamma=2.2", rgb, look_up([](double share) { return std::pow(share, 1 / 2.2); })},
         {"brightness_contrast", "brightness_contrast brightness=5 contrast=1.2", rgb,
          [](const Frames& f) {
              f.in.isUMat() ? f.in.getUMat().convertTo(f.out, -1, 1.2, -20.5)
                            : f.in.getMat().convertTo(f.out, -1, 1.2, -20.5);
          }},
         {"invert", "invert", rgb, [](const Frames& f) { cv::bitwise_not(f.in, f.out); }},
         {"normalize", "normalize low=10 high=200", gray,
          [](const Frames& f) { cv::normalize(f.in, f.out, 10, 200, cv::NORM_MINMAX); }},
         {"equalize", "equalize", gray, [](const Frames& f) { cv::equalizeHist(f.in, f.out); }},
         {"otsu", "otsu", gray, [](const Frames& f) { cv::threshold(f.in, f.out, 0, 255, cv::THRESH_OTSU); }},
         {"arithmetic add", "arithmetic mode=add", rgb, [](const Frames& f) { cv::add(f.in, f.in2, f.out); }},
         {"arithmetic multiply", "arithmetic mode=multiply", rgb,
          [](const Frames& f) { cv::multiply(f.in, f.in2, f.out, 1.0 / 255); }},
         {"arithmetic difference", "arithmetic mode=difference", gray,
          [](const Frames& f) { cv::absdiff(f.in, f.in2, f.out); }},
         {"blend", "blend amount=0.4", rgb,
          [](const Frames& f) { cv::addWeighted(f.in, 0.6, f.in2, 0.4, 0, f.out); }}});
}

Call box(int size) {
    return [size](const Frames& f) { cv::blur(f.in, f.out, {size, size}); };
}

Call morphology(int mode, int shape, int size) {
    return [mode, element = cv::getStructuringElement(shape, {size, size})](const Frames& f) {
        cv::morphologyEx(f.in, f.out, mode, element);
    };
}

void bilateral(const Frames& f) {
    cv::bilateralFilter(f.in, f.out, 5, 25, 2);
}

void add_windows(std::vector<PeerCase>& cases) {
    cases.insert(
        cases.end(),
        {{"box 5", "box size=5", gray, box(5)},
         {"box 31", "box size=31", gray, box(31)},
         {"box 101", "box size=101", gray, box(101), "OpenCV", 1.5 / 255, 0.01},
         {"bilateral 5 gray", "bilateral sigma_color=25", gray, bilateral},
         {"bilateral 5 rgb", "bilateral sigma_color=25", rgb, bilateral},
         {.name = "unsharp",
          .chain = "unsharp sigma=1",
          .input = rgb,
          .opencv =
              [](const Frames& f) {
                  cv::GaussianBlur(f.in, f.spare[0], {7, 7}, 1);
                  cv::addWeighted(f.in, 2, f.spare[0], -1, 0, f.out);
              },
          .tolerance = 2.5 / 255},
         {"laplacian", "laplacian", gray,
          [](const Frames& f) {
              cv::Laplacian(f.in, f.spare[0], CV_16S);
              cv::convertScaleAbs(f.spare[0], f.out);
          }},
         {"canny", "canny low=500 high=800", gray, [](const Frames& f) { cv::Canny(f.in, f.out, 500, 800); }},
         {.name = "adaptive_threshold",
          .chain = "adaptive_threshold size=15 offset=10",
          .opencv =
              [](const Frames& f) {
                  cv::adaptiveThreshold(f.in, f.out, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 15, 10);
              },
          .stray_share = 1e-3},
         {"erode 3", "erode", gray, morphology(cv::MORPH_ERODE, cv::MORPH_RECT, 3)},
         {"erode 15", "erode size=15", gray, morphology(cv::MORPH_ERODE, cv::MORPH_RECT, 15)},
         {"dilate disk 7", "dilate size=7 shape=disk", gray, morphology(cv::MORPH_DILATE, cv::MORPH_ELLIPSE, 7)},
         {"morphology open 5", "morphology size=5", gray, morphology(cv::MORPH_OPEN, cv::MORPH_RECT, 5)}});
}

/// The gains are made once, and are not timed.
Call low_pass() {
    return [gains = cv::Mat1f()](const Frames& f) mutable {
        if (gains.size() != f.in.size()) {
            gains.create(f.in.size());
            // The first column of OpenCV's packed spectrum is packed again, and so is the last if the width is even.
            gains.forEach([size = gains.size()](float& gain, const int* at) {
                const bool packed = at[1] == 0 || (size.width % 2 == 0 && at[1] == size.width - 1);
                const int across = (at[1] + 1) / 2;
                const int down = packed ? (at[0] + 1) / 2 : std::min(at[0], size.height - at[0]);
                gain = static_cast<float>(
                    1 / (1 + std::pow(std::hypot(2.0 * across / size.width, 2.0 * down / size.height) / 0.1, 4)));
            });
        }
        cv::dft(f.in, f.spare[0]);
        cv::multiply(f.spare[0], gains, f.spare[0]);
        cv::idft(f.spare[0], f.out, cv::DFT_SCALE | cv::DFT_REAL_OUTPUT);
    };
}

}  // namespace

std::vector<PeerCase> operation_cases() {
    std::vector<PeerCase> cases;
    add_geometry(cases);
    add_points(cases);
    add_windows(cases);
    // Sides with large prime factors would take OpenCV's FFT minutes.
    cases.push_back({"dft_filter", "dft_filter", gray_floats.with_size(7680, 4320), low_pass(), "OpenCV FFT", 1e-4});
    cases.push_back({"hadamard", "hadamard", gray_floats});
    cases.push_back({"quantize", "quantize", gray_floats});
    cases.push_back({"low_rank", "low_rank", gray_floats});
    return cases;
}

}  // namespace pixelbench
