#pragma once

#include "core/bench/errand.hpp"

namespace pixelbench {

/// Runs a real batch for a while, and gives the run its rate, latency, loads and energy. The errand starts from a file
/// or on the host. Throws Error if no item gets through, or Cancelled.
void sustain(const Errand& errand, Run& run, const Progress& progress);

}  // namespace pixelbench
