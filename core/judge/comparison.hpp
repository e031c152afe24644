#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/result/result.hpp"

namespace pixelbench {

/// One time in two Results.
struct Change {
    std::string configuration;
    /// Empty for the whole run.
    std::string step;
    /// "total", "sustained" for the time of each of many items, "upload", "compute" or "download".
    std::string phase;
    double old_ms = 0;
    double new_ms = 0;
    /// Of the Mann-Whitney test; absent if there are too few samples.
    std::optional<double> p;
    bool within_noise = false;

    /// New over old; infinite for what took no time before.
    [[nodiscard]] double ratio() const;
    /// Whether a total or a compute time has grown by more than `percent`, beyond noise. A transfer's speed is the
    /// host's rather than the program's, and counts through the total.
    [[nodiscard]] bool regressed(double percent) const;
};

struct Comparison {
    std::vector<Change> changes;
    /// How pipeline, inputs or machine differ, and what only one of the two holds.
    std::vector<std::string> differences;
};

/// Runs are paired by their ends and configuration, or if each Result has one run, with each other; steps by their
/// nodes.
Comparison compare(const Result& old_result, const Result& new_result);

}  // namespace pixelbench
