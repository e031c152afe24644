#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/bench/benchmark.hpp"

namespace pixelbench {

/// What a sweep varies.
struct SweepAxis {
    /// `over_size`, or "NODE.PARAM".
    std::string over{over_size};
    /// As typed. Sizes are "WxH"; with none, they rise fourfold in the first input's proportions.
    std::vector<std::string> values;
};

/// Reads "size", "size=640x480,1920x1080" or "NODE.PARAM=A,B,C". Throws UsageError.
SweepAxis parse_sweep_axis(std::string_view text);

/// Throws UsageError for a value that is no size, or that its parameter does not take.
void check_sweep_axis(const SweepAxis& axis, const Pipeline& pipeline, const Catalogue& catalogue);

/// The usual options, but for one curve a device and a shorter time at each of the many points.
BenchOptions sweep_options();

/// A benchmark of the pipeline as it is given, and from host to host of each point on the axis. A point that fails is
/// left out, with a warning. Throws as check_sweep_axis() does before anything is measured, and then as benchmark()
/// does.
Result sweep(Engine& engine, const Pipeline& pipeline, const std::vector<BenchInput>& inputs, const SweepAxis& axis,
             const BenchOptions& options, const Progress& progress = {});

}  // namespace pixelbench
