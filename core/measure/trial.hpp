#pragma once

#include <memory>

#include "core/measure/benchmark.hpp"
#include "core/measure/samples.hpp"

namespace pixelbench {

/// One configuration while it is being measured.
class Trial {
public:
    /// Plans and compiles.
    Trial(Engine& engine, const Pipeline& pipeline, const Images& sources, const Configuration& configuration,
          const BenchOptions& options);

    [[nodiscard]] const Job& job() const { return *job_; }

    /// Allocates, stages the input, runs once from cold and warms up.
    void start(const Progress& progress);
    /// Takes a few samples in a row.
    void sample(const Progress& progress);
    /// From 0 to 1, at which no more samples are needed.
    [[nodiscard]] double completion() const;

    void warn(const std::string& text);
    [[nodiscard]] Run finish();

private:
    const Images& sources_;
    const BenchOptions& options_;
    std::unique_ptr<Job> job_;
    Run run_;
    Samples samples_{0};
    double spent_ms_ = 0;
    bool steady_ = false;
};

}  // namespace pixelbench
