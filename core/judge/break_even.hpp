#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/result/result.hpp"

namespace pixelbench {

/// Where a device's curve crosses the CPU's.
struct Crossover {
    /// On the sweep's axis, interpolated as the chart draws it.
    double value = 0;
    double total_ms = 0;
    /// The point after it.
    std::size_t next = 0;
    /// Whether the device is the faster beyond it, rather than before.
    bool overtakes = true;
};

/// One device against the CPU, each in its fastest configuration at each point.
struct BreakEven {
    std::string device;
    /// In the sweep's order. Points at which the two are within noise decide nothing.
    std::vector<Crossover> crossovers;
    int wins = 0;
    int losses = 0;
    /// The labels of the points that decide nothing.
    std::vector<std::string> ties;
    /// The CPU's time over the device's.
    double least_speedup = 0;
    double most_speedup = 0;
};

/// For every device but the CPU, OpenCV and `auto`; nothing if the CPU was not measured.
std::vector<BreakEven> break_evens(const Sweep& sweep);

/// Whether every point has a value, rather than only a label.
bool is_numeric(const Sweep& sweep);
/// Whether every point has a value above 0, and so a place on a logarithmic axis.
bool is_logarithmic(const Sweep& sweep);

/// A place on the sweep's axis: "0.310 megapixels" or "blur.size = 7.52".
std::string describe_value(const Sweep& sweep, double value);

/// How many items it takes until `run`, with its start, is done no later than `rival`; absent if it saves no time on
/// each. `with_staging` counts copying each image into the transfer mode's memory.
std::optional<double> payback_items(const Result& result, const Run& run, const Run& rival, bool with_staging);

}  // namespace pixelbench
