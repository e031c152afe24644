#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/execute/engine.hpp"
#include "core/graph/check.hpp"
#include "core/image/difference.hpp"

namespace pixelbench {

/// One node on one device, held to the same node on a reference device. Both had the same input.
struct Agreement {
    std::string node;
    std::string device;
    /// The CPU, or the first device for a node that the CPU cannot run.
    std::string reference;
    Format format;
    Difference difference;
    /// In decibels; infinite for equal images.
    double psnr = 0;
    /// The declared tolerance, in the image's own range.
    double allowed = 0;
    /// Why the device gave no image; else empty.
    std::string failure;

    [[nodiscard]] bool holds() const { return failure.empty() && difference.largest <= allowed; }
};

struct Verification {
    std::vector<Agreement> agreements;
    /// What could not be compared, or ran otherwise than asked.
    std::vector<std::string> warnings;

    [[nodiscard]] int failures() const;
};

/// Runs each node alone on the CPU and on `devices` (empty for all), whatever device it names, always on the CPU's
/// results. Throws NodeError, Cancelled, or Error, also if there is no device but the CPU.
Verification verify(Engine& engine, const Pipeline& pipeline, const Images& sources,
                    const std::vector<std::string>& devices = {}, const Progress& progress = {});

/// By node id, how far two runs of the whole pipeline may differ: the declared tolerances, added up along the way.
/// In levels for an integer image; for a float image, a share of its value range.
std::map<std::string, double> accumulated_tolerances(const Analysis& analysis, const Catalogue& catalogue);

/// Such a tolerance in the range of `image`.
double allowance(double tolerance, const Image& image);

}  // namespace pixelbench
