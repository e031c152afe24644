#pragma once

#include "core/bench/errand.hpp"

namespace pixelbench {

/// Samples one item at a time, and where a batch can take that route, sustains it too. Throws Error or Cancelled.
Run measure_errand(const Errand& errand, const Progress& progress);

}  // namespace pixelbench
