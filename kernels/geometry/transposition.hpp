#pragma once

#include "kernels/geometry/moves.hpp"

namespace pixelbench::kernels {

/// For an orientation that is transposed.
Stage transposition_stage(const Format& input, const Orientation& orientation);

}  // namespace pixelbench::kernels
