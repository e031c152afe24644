#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// `multiply` takes its second input as a share of white, and `difference` is absolute.
enum class Combination { add, subtract, multiply, difference, min, max };

/// Combines the colour samples of two images of this format. Alpha is the first one's.
Stage combination_stage(const Format& format, Combination combination);

}  // namespace pixelbench::kernels
