#pragma once

#include <optional>
#include <string>

#include "core/result/result.hpp"

namespace pixelbench {

/// How fast a phase of a step went, by its median time.
struct Throughput {
    enum class Unit { gb_per_s, gflop_per_s };

    double rate = 0;
    Unit unit = Unit::gb_per_s;
    /// Of the device's ceiling in that unit, if the Result holds one and the cache has not taken the rate beyond it.
    std::optional<double> share;
    bool from_cache = false;
};

/// In the unit whose ceiling is nearer; in GB/s if neither is known. Absent if the step took no measurable time.
std::optional<Throughput> compute_throughput(const Result& result, const StepResult& step);

/// Against the largest bare copy measured in the run's mode, or in `pinned` for `streams`.
/// Absent if the step has no such transfer, or none that can be told from compute.
std::optional<Throughput> upload_throughput(const Result& result, const Run& run, const StepResult& step);
std::optional<Throughput> download_throughput(const Result& result, const Run& run, const StepResult& step);

/// Bytes or operations in a time, as thousands of millions a second; 0 if there was no time.
double giga_rate(double amount, double milliseconds);

/// As "2410 GB/s (85%)", "5120 GB/s (from cache)", or "3.21 GFLOP/s" without a ceiling.
std::string describe(const Throughput& throughput);

}  // namespace pixelbench
