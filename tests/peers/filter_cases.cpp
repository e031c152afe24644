#include <cblas.h>

#include <opencv2/imgproc.hpp>

#include "core/graph/parameter.hpp"
#include "tests/peers/cases.hpp"
#include "tests/peers/nvidia/peer.hpp"

namespace pixelbench {
namespace {

auto gaussian(int size) {
    return [size](const Frames& frames) { cv::GaussianBlur(frames.in, frames.out, {size, size}, 0); };
}

auto median(int size) {
    return [size](const Frames& frames) { cv::medianBlur(frames.in, frames.out, size); };
}

void edges(const Frames& frames) {
    const auto& spare = frames.spare;
    cv::cvtColor(frames.in, spare[0], cv::COLOR_RGB2GRAY);
    cv::GaussianBlur(spare[0], spare[1], {5, 5}, 0);
    cv::Sobel(spare[1], spare[2], CV_16S, 1, 0);
    cv::convertScaleAbs(spare[2], spare[0]);
    cv::Sobel(spare[1], spare[2], CV_16S, 0, 1);
    cv::convertScaleAbs(spare[2], spare[1]);
    cv::add(spare[0], spare[1], spare[0]);
    cv::threshold(spare[0], frames.out, 63, 255, cv::THRESH_BINARY);
}

void mirrored_cut(const Frames& frames) {
    const cv::Rect part(64, 64, 7000, 4000);
    frames.in.isUMat() ? cv::flip(frames.in.getUMat()(part), frames.spare[0], 1)
                       : cv::flip(frames.in.getMat()(part), frames.spare[0], 1);
    cv::bitwise_not(frames.spare[0], frames.out);
}

void letterbox(const Frames& frames) {
    const auto& spare = frames.spare;
    cv::resize(frames.in, spare[0], {3840, 2160});
    cv::copyMakeBorder(spare[0], spare[1], 840, 840, 0, 0, cv::BORDER_CONSTANT);
    spare[1].isUMat() ? spare[1].getUMat().convertTo(frames.out, CV_32F, 2.0 / 255, -0.5)
                      : spare[1].getMat().convertTo(frames.out, CV_32F, 2.0 / 255, -0.5);
}

void openblas(const Frames& frames) {
    const cv::Mat a = frames.in.getMat();
    const cv::Mat b = frames.in2.getMat();
    frames.out.create(a.rows, b.cols, CV_32F);
    cv::Mat c = frames.out.getMat();
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, a.rows, b.cols, a.cols, 1, a.ptr<float>(),
                static_cast<int>(a.step1()), b.ptr<float>(), static_cast<int>(b.step1()), 0, c.ptr<float>(),
                static_cast<int>(c.step1()));
}

}  // namespace

std::vector<PeerCase> filter_cases() {
    const std::vector<float> cells = irregular_kernel();
    const Matrix kernel{7, 7, {cells.begin(), cells.end()}};
    const Format square{4096, 4096, 1, PixelType::f32};
    return {
        {"rgb2gray", "rgb2gray", rgb,
         [](const Frames& frames) { cv::cvtColor(frames.in, frames.out, cv::COLOR_RGB2GRAY); }},
        {"gaussian 5 gray", "gaussian size=5", gray, gaussian(5)},
        {"gaussian 5 rgb", "gaussian size=5", rgb, gaussian(5)},
        {"gaussian 5 u16", "gaussian size=5", gray.with(PixelType::u16), gaussian(5)},
        {"gaussian 5 f32", "gaussian size=5", gray.with(PixelType::f32), gaussian(5)},
        {.name = "gaussian 31 gray", .chain = "gaussian size=31", .opencv = gaussian(31), .tolerance = 3.0 / 255},
        {.name = "gaussian 31 sigma 5",
         .chain = "gaussian size=31 sigma=5",
         .opencv = [](const Frames& frames) { cv::GaussianBlur(frames.in, frames.out, {31, 31}, 5); },
         .tolerance = 3.0 / 255},
        {"convolve 7x7", "convolve kernel=" + to_text(kernel), gray,
         [weights = cv::Mat(cells, true).reshape(1, 7)](const Frames& frames) {
             cv::filter2D(frames.in, frames.out, -1, weights);
         }},
        {"median 3", "median size=3", gray, median(3)},
        {"median 5", "median size=5", gray, median(5)},
        // One level of difference in the blur flips the pixels that lie at the threshold.
        {.name = "edges",
         .chain = "rgb2gray | gaussian size=5 | sobel | threshold level=25%",
         .input = rgb,
         .opencv = edges,
         .stray_share = 0.03},
        {"chain: tone, 3 nodes", "color_matrix matrix=sepia | rgb2gray | threshold level=50%", rgb},
        {"chain: float blur, 4 nodes", "convert to=f32 | gaussian size=3 | convolve kernel=sharpen | convert to=u8",
         gray},
        {"chain: 16-bit edges, 5 nodes",
         "color_matrix matrix=vivid | rgb2gray | gaussian size=3 | sobel | convert to=u8", rgb.with(PixelType::u16)},
        {"chain: mixed, 8 nodes",
         "convert to=f32 | color_matrix matrix=vivid | rgb2gray | gaussian size=3 | sobel norm=l2 | convert to=u16 | "
         "threshold level=30% | convert to=u8",
         rgb},
        {"chain: small windows", "gaussian size=3 | convolve kernel=sharpen | gaussian size=5 | sobel", gray},
        {"chain: colour windows", "gaussian size=5 | convolve kernel=sharpen | color_matrix matrix=sepia", rgb},
        {"chain: heavy windows", "median size=5 | gaussian size=31 | gaussian size=15 | median size=3", gray},
        {"chain: crop, flip, invert", "crop x=64 y=64 width=7000 height=4000 | flip | invert",
         rgb.with_size(7680, 4320), mirrored_cut},
        {"chain: letterbox to floats",
         "resize width=3840 | pad top=840 bottom=840 | convert to=f32 | brightness_contrast contrast=2",
         rgb.with_size(7680, 4320), letterbox, "OpenCV", 3.0 / 255},
        {"matmul library", "matmul", square, openblas, "OpenBLAS", 1e-5},
        {"matmul tiled", "matmul variant=tiled", square, openblas, "OpenBLAS", 1e-5},
        {"matmul 512 tiled", "matmul variant=tiled", square.with_size(512, 512), openblas, "OpenBLAS", 1e-5},
        {"matmul 512 naive", "matmul variant=naive", square.with_size(512, 512), openblas, "OpenBLAS", 1e-5},
    };
}

}  // namespace pixelbench
