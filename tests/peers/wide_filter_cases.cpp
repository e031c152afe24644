#include <opencv2/calib3d.hpp>
#include <opencv2/photo.hpp>

#include "tests/peers/cases.hpp"

namespace pixelbench {
namespace {

/// For calls that would take OpenCV minutes.
constexpr Format small_gray{1920, 1080, 1, PixelType::u8};

PeerCase wide_median(int size) {
    return {"wide median " + std::to_string(size), "median size=" + std::to_string(size), gray,
            [size](const Frames& frames) { cv::medianBlur(frames.in, frames.out, size); }};
}

auto morphing(int mode, int shape, int size) {
    return [mode, element = cv::getStructuringElement(shape, {size, size})](const Frames& frames) {
        cv::morphologyEx(frames.in, frames.out, mode, element, {-1, -1}, 1, cv::BORDER_REFLECT_101);
    };
}

auto clahe() {
    return [clahe = cv::createCLAHE(2)](const Frames& frames) { clahe->apply(frames.in, frames.out); };
}

void difference_of_gaussians(const Frames& frames) {
    const auto& spare = frames.spare;
    frames.in.isUMat() ? frames.in.getUMat().convertTo(spare[0], CV_32F, 1.0 / 255)
                       : frames.in.getMat().convertTo(spare[0], CV_32F, 1.0 / 255);
    cv::GaussianBlur(spare[0], spare[1], {17, 17}, 2);
    cv::GaussianBlur(spare[0], spare[2], {27, 27}, 3.2);
    cv::subtract(spare[1], spare[2], frames.out);
}

/// As He's paper has it, by box filters.
void guided(const Frames& frames) {
    const auto& mean = frames.spare[0];
    const auto& slope = frames.spare[1];
    const auto& other = frames.spare[2];
    const cv::Size window(17, 17);
    cv::boxFilter(frames.in, mean, CV_32F, window);
    cv::sqrBoxFilter(frames.in, slope, CV_32F, window);
    cv::multiply(mean, mean, other);
    cv::subtract(slope, other, slope);
    cv::add(slope, 0.01 * 255 * 255, other);
    cv::divide(slope, other, slope);
    cv::multiply(slope, mean, other);
    cv::subtract(mean, other, mean);
    cv::blur(slope, other, window);
    cv::blur(mean, slope, window);
    cv::multiply(other, frames.in, other, 1, CV_32F);
    cv::add(other, slope, frames.out, cv::noArray(), CV_8U);
}

void deconvolve(const Frames& frames) {
    const auto& spare = frames.spare;
    frames.out.createSameSize(frames.in, CV_32F);
    frames.out.setTo(0.5);
    for (int round = 0; round < 10; ++round) {
        cv::GaussianBlur(frames.out, spare[0], {11, 11}, 1.5);
        cv::divide(frames.in, spare[0], spare[0]);
        cv::GaussianBlur(spare[0], spare[1], {11, 11}, 1.5);
        cv::multiply(frames.out, spare[1], frames.out);
    }
}

void integral(const Frames& frames) {
    cv::integral(frames.in, frames.spare[0], CV_32F);
    const cv::Rect sums({1, 1}, frames.in.size());
    if (frames.in.isUMat()) {
        frames.out.getUMatRef() = frames.spare[0].getUMat()(sums);
    } else {
        frames.out.getMatRef() = frames.spare[0].getMat()(sums);
    }
}

void non_local_means(const Frames& frames) {
    cv::fastNlMeansDenoising(frames.in, frames.out, 10);
}

void calm(cv::Mat& noise) {
    noise.convertTo(noise, -1, 0.125, 100);
}

/// A swirl, for the second input.
void make_map(cv::Mat& noise) {
    if (noise.type() != CV_32FC2) return;
    noise.forEach<cv::Vec2f>([](cv::Vec2f& position, const int* at) {
        position = cv::Vec2d(at[1] + 40 * std::sin(at[0] / 150.0), at[0] + 40 * std::cos(at[1] / 170.0));
    });
}

void undistort(const Frames& frames) {
    const cv::Size size = frames.in.size();
    const double side = std::max(size.width, size.height);
    const cv::Matx33d camera(side, 0, (size.width - 1) / 2.0, 0, side, (size.height - 1) / 2.0, 0, 0, 1);
    cv::undistort(frames.in, frames.out, camera, cv::Vec4d(-0.2, 0, 0, 0));
}

}  // namespace

std::vector<PeerCase> wide_filter_cases() {
    // OpenCV rounds positions to 1/32 of a pixel.
    constexpr double position_tolerance = 0.04;
    return {
        wide_median(9),
        wide_median(15),
        wide_median(51),
        {"wide median 15 u16", "median size=15", gray16},
        {"wide median 51 u16", "median size=51", gray16},
        {"wide median 15 f32", "median size=15", gray.with(PixelType::f32)},
        {"wide erode 31", "erode size=31", gray, morphing(cv::MORPH_ERODE, cv::MORPH_RECT, 31)},
        {"wide erode 33", "erode size=33", gray, morphing(cv::MORPH_ERODE, cv::MORPH_RECT, 33)},
        {"wide erode 255", "erode size=255", gray, morphing(cv::MORPH_ERODE, cv::MORPH_RECT, 255)},
        {"wide erode disk 31", "erode size=31 shape=disk", gray, morphing(cv::MORPH_ERODE, cv::MORPH_ELLIPSE, 31)},
        {"wide erode disk 33", "erode size=33 shape=disk", gray, morphing(cv::MORPH_ERODE, cv::MORPH_ELLIPSE, 33)},
        {"wide erode disk 255", "erode size=255 shape=disk", gray},
        {"subtract_background small", "subtract_background", small_gray,
         morphing(cv::MORPH_TOPHAT, cv::MORPH_ELLIPSE, 101)},
        {"subtract_background u8", "subtract_background", gray},
        {"subtract_background u16", "subtract_background", gray16},
        {"difference_of_gaussians", "difference_of_gaussians low_sigma=2", gray, difference_of_gaussians},
        {"guided", "guided radius=8", gray, guided},
        {"deconvolve", "deconvolve", gray.with(PixelType::f32), deconvolve},
        {"clahe u8", "clahe", gray, clahe()},
        {"clahe u16", "clahe", gray16, clahe()},
        {.name = "non_local_means gray",
         .chain = "non_local_means h=10",
         .input = small_gray,
         .opencv = non_local_means,
         .prepare = calm},
        {.name = "non_local_means rgb",
         .chain = "non_local_means h=10",
         .input = small_gray.with_channels(3),
         .opencv = non_local_means,
         .prepare = calm},
        {"integral", "integral", gray, integral},
        {.name = "remap",
         .chain = "remap",
         .input = rgb,
         .opencv = [](const Frames& frames) { cv::remap(frames.in, frames.out, frames.in2, {}, cv::INTER_LINEAR); },
         .tolerance = position_tolerance,
         .prepare = make_map,
         .second_input = Format{0, 0, 2, PixelType::f32}},
        {"undistort", "undistort coefficients=-0.2", rgb, undistort, "OpenCV", position_tolerance},
    };
}

}  // namespace pixelbench
