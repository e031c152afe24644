#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// One channel of one of a stage's inputs, of which there are at most three.
struct Pick {
    /// In place of an input.
    static constexpr int white = -1;

    int input = 0;
    int channel = 0;
};

/// The picked channels in this order. The inputs must have one size and type.
Stage pick_stage(const std::vector<Format>& inputs, const std::vector<Pick>& picks);

}  // namespace pixelbench::kernels
