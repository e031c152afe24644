#pragma once

#include "core/bench/benchmark.hpp"

namespace pixelbench {

/// Measures each configuration from the bytes of a JPEG file to those of JPEG files, one file at a time.
/// The pipeline has one input. Throws Error or Cancelled.
std::vector<Run> measure_files(Engine& engine, const Pipeline& pipeline, std::string_view file,
                               const std::vector<Configuration>& configurations, const BenchOptions& options,
                               const Progress& progress);

}  // namespace pixelbench
