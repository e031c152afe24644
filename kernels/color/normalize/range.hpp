#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// Gives pairs of numbers: the least and the greatest finite colour sample that alpha does not hide. `ranges` is 1 for
/// all colour channels together, or else their count.
Stage range_stage(int ranges = 1);

}  // namespace pixelbench::kernels
