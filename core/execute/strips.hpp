#pragma once

#include <map>
#include <span>

#include "core/device/memory.hpp"
#include "core/execute/plan.hpp"

namespace pixelbench {

/// Whether the step can be computed a few rows at a time.
bool runs_in_strips(const Step& step);

/// The rows of each value that `steps` need in order to give `strip` of all their outputs, halos included.
std::map<int, RowRange> rows_needed(std::span<const Step> steps, RowRange strip, int height);

}  // namespace pixelbench
