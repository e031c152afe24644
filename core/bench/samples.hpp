#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/execute/job.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

/// The timings of one configuration, and what can be said from them.
class Samples {
public:
    explicit Samples(std::size_t steps) : phases_(steps) {}

    void add(Timing timing);
    [[nodiscard]] int count() const { return static_cast<int>(totals_.size()); }

    /// Whether the medians of the total and of each step's compute time are known to about one percent.
    [[nodiscard]] bool steady() const;
    /// A warning if the samples scatter so much that their median is in doubt.
    [[nodiscard]] std::optional<std::string> noise_warning() const;

    /// Sets the times and spans of a run that has its steps. A transfer time that is absent there stays so.
    void fill(Run& run) const;

private:
    struct StepSamples {
        std::vector<double> upload;
        std::vector<double> compute;
        std::vector<double> download;
    };

    std::vector<double> totals_;
    std::vector<double> overheads_;
    std::vector<double> allocations_;
    std::vector<double> releases_;
    std::vector<StepSamples> phases_;
    std::vector<std::vector<Span>> spans_;
};

}  // namespace pixelbench
