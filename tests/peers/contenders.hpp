#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/execute/job.hpp"
#include "tests/peers/cases.hpp"

namespace pixelbench {

inline constexpr const char* opencv_opencl = "OpenCV OpenCL";

/// One way to compute a case, on data that already lies on its device.
struct Contender {
    std::string label;
    /// Runs once from cold caches, and returns the milliseconds.
    std::function<double()> sample;
    std::function<cv::Mat()> output;
    /// Negative to take the case's.
    double tolerance = -1;
    double stray_share = -1;
    bool faulty = false;
};

/// A case at one size, with its data.
struct Contest {
    const PeerCase& peer_case;
    Pipeline pipeline;
    Images sources;
};

/// It shares the pixels.
cv::Mat as_mat(const Image& image);

Contender our_contender(Engine& engine, const Contest& contest, const std::string& device, Schedule schedule);

/// On the CPU, or through OpenCV's OpenCL path if `device` is an OpenCL one; none if that does not apply.
std::vector<Contender> opencv_contenders(const Contest& contest, Device& device);

/// What the libraries in `folder` offer for the case on a CUDA device.
std::vector<Contender> nvidia_contenders(const Contest& contest, const Format& output, Device& device,
                                         const std::filesystem::path& folder);

}  // namespace pixelbench
