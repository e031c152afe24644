#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/execute/plan.hpp"

namespace pixelbench {

class Job;

/// What a batch asks when it meets a format for which it has no job.
struct BatchQuestion {
    const Pipeline& pipeline;
    const Images& sources;
    Configuration configuration;
    std::vector<std::string> wanted;
    /// The files that are still to be processed, this one included.
    std::size_t files_left = 1;
};

struct BatchPlan {
    Plan plan;
    /// What the plan runs with.
    Configuration configuration;
};

using BatchPlanner = std::function<BatchPlan(Engine&, const BatchQuestion&, const Progress&)>;

BatchPlan plan_as_configured(Engine& engine, const BatchQuestion& question, const Progress& progress);

struct BatchJobTimes {
    /// Planning, opening devices, compiling and allocating.
    double setup_ms = 0;
    /// Staging, and the part of a run in which nothing is computed.
    double transfer_ms = 0;
    double compute_ms = 0;
    /// The ids of those that had a step.
    std::set<std::string> devices;
};

/// Runs one pipeline on image after image, with a job for each format that is planned and compiled once.
class BatchJobs {
public:
    BatchJobs(Engine& engine, const Pipeline& pipeline, Configuration configuration, BatchPlanner planner);
    ~BatchJobs();

    /// The images may be kept while later ones are computed. The outcome has warnings only when its job is new.
    Outcome run(const Images& sources, const std::vector<std::string>& wanted, std::size_t files_left,
                const Progress& progress);

    [[nodiscard]] const BatchJobTimes& times() const { return times_; }

private:
    struct Entry {
        Formats sources;
        std::vector<std::string> wanted;
        std::unique_ptr<Job> job;
    };

    void forget_all();

    Engine& engine_;
    const Pipeline& pipeline_;
    Configuration configuration_;
    BatchPlanner planner_;
    std::list<Entry> entries_;
    BatchJobTimes times_;
};

}  // namespace pixelbench
