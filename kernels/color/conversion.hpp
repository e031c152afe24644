#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// Rescales an image to the range of `type`, alpha included; a copy if it has that type already.
Stage convert_stage(const Format& input, PixelType type);

}  // namespace pixelbench::kernels
