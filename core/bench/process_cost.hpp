#pragma once

#include "core/bench/errand.hpp"

namespace pixelbench {

/// What a process takes from file to file beyond its items, which `run` has been sustained for. It is timed on a
/// moment's worth of the `files`. None if that cannot be done.
std::optional<double> time_process(const Errand& errand, const Run& run, const std::vector<std::string>& files,
                                   const Progress& progress);

}  // namespace pixelbench
