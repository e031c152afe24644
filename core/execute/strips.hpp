#pragma once

#include <map>
#include <span>

#include "core/device/memory.hpp"
#include "core/execute/plan.hpp"

namespace pixelbench {

/// Whether the step can be computed a few rows at a time.
bool runs_in_strips(const Step& step);

/// Nothing overlaps the first strip's upload or the last one's download. Where one direction carries most of the
/// bytes and sets the pace, strips shrink towards the end at which the other direction is left alone.
enum class Taper { none, towards_end, towards_start };

Taper taper_for(const Plan& plan, std::span<const Step> steps);

/// Up to `count` strips, none empty, that cover `height` rows.
std::vector<RowRange> cut_strips(int height, int count, Taper taper);

/// The rows of each value that `steps` need in order to give `strip` of all their outputs, halos included.
std::map<int, RowRange> rows_needed(std::span<const Step> steps, RowRange strip, int height);

}  // namespace pixelbench
