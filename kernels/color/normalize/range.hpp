#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// Gives two numbers: the least and the greatest finite colour sample of an image.
Stage range_stage();

}  // namespace pixelbench::kernels
