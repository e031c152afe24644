#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// From a grey u8 map of strong (255) and weak (1) pixels, makes 255 of those that are connected to a strong one, and
/// 0 of the rest. Throws UsageError if the map has more bytes than an int can number.
Stage hysteresis_stage(const Format& map);

}  // namespace pixelbench::kernels
