#pragma once

#include <functional>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/image/format.hpp"

namespace pixelbench {

/// A peer's working images: cv::Mat for the CPU, cv::UMat for OpenCV's OpenCL path. They are kept from call to call,
/// so that a warm call allocates nothing.
struct Frames {
    cv::_InputArray in;
    cv::_InputArray in2;
    cv::_InputOutputArray out;
    std::vector<cv::_InputOutputArray> spare;
};

inline constexpr Format gray{0, 0, 1, PixelType::u8};
inline constexpr Format gray16{0, 0, 1, PixelType::u16};
inline constexpr Format gray_floats{0, 0, 1, PixelType::f32};
inline constexpr Format rgb{0, 0, 3, PixelType::u8};

struct PeerCase {
    /// The files in nvidia/ know a case by this name.
    std::string name;
    std::string chain;
    /// Without a size, it is that of the run.
    Format input = gray;
    std::function<void(const Frames&)> opencv;
    /// What `opencv` calls. Any other library than OpenCV runs on the CPU only.
    std::string library = "OpenCV";
    /// A peer agrees if at most `stray_share` of the pixels, borders aside, differ from ours by more than
    /// `tolerance`, a share of the value range.
    double tolerance = 1.5 / 255;
    double stray_share = 0;
    /// Turns the noise that an input starts as into something else, such as a mask.
    std::function<void(cv::Mat& noise)> prepare;
    /// The inputs after the first, where they differ. Without a size, it is that of the first.
    std::optional<Format> second_input;
};

/// For `prepare`: blurred noise above a level, which at 7680x4320 is a mask of about 17,700 blobs.
inline void make_blobs(cv::Mat& noise) {
    cv::GaussianBlur(noise, noise, {}, 6);
    cv::threshold(noise, noise, 131, 255, cv::THRESH_BINARY);
}

/// One line, a pixel wide and a pixel from its next turn.
inline void make_spiral(cv::Mat& mask) {
    mask = 0;
    for (int inset = 0; 2 * inset + 2 < std::min(mask.cols, mask.rows); inset += 2) {
        const int right = mask.cols - 1 - inset;
        const int bottom = mask.rows - 1 - inset;
        const std::vector<cv::Point> turn{
            {inset - 2, inset}, {right, inset}, {right, bottom}, {inset, bottom}, {inset, inset + 2}};
        cv::polylines(mask, turn, false, 255);
    }
}

inline void make_checkerboard(cv::Mat& mask) {
    mask.forEach<uchar>([](uchar& pixel, const int* at) { pixel = (at[0] + at[1]) % 2 == 0 ? 255 : 0; });
}

/// With the blobs for its holes.
inline void make_huge_object(cv::Mat& mask) {
    make_blobs(mask);
    cv::bitwise_not(mask, mask);
}

std::vector<PeerCase> filter_cases();
std::vector<PeerCase> number_cases();
std::vector<PeerCase> object_cases();
std::vector<PeerCase> wide_filter_cases();
std::vector<PeerCase> operation_cases();
std::vector<PeerCase> region_cases();
std::vector<PeerCase> point_cases();

inline std::vector<PeerCase> all_cases() {
    std::vector<PeerCase> cases;
    for (const auto& family : {
             filter_cases(),
             number_cases(),
             object_cases(),
             wide_filter_cases(),
             operation_cases(),
             region_cases(),
             point_cases(),
         })
        cases.insert(cases.end(), family.begin(), family.end());
    return cases;
}

}  // namespace pixelbench
