#pragma once

#include "core/bench/benchmark.hpp"

namespace pixelbench {

/// What is measured from host to host, with `auto` last. Throws Error for a device that is named and absent.
std::vector<Configuration> list_configurations(Engine& engine, const Pipeline& pipeline, const BenchOptions& options);

/// What is measured between other ends: each device that has one of the `runs`, with the last schedule and the first
/// transfer mode that were asked for.
std::vector<Configuration> configurations_between(const Route& route, Engine& engine, const std::vector<Run>& runs,
                                                  const BenchOptions& options);

}  // namespace pixelbench
