#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// The mean of a square of an odd size up to 255, with colour weighted by alpha.
std::vector<Stage> box_stages(const Format& input, int size, Border border);

}  // namespace pixelbench::kernels
