#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench {

/// One channel of one of a stage's inputs, of which there are at most three.
struct Pick {
    int input = 0;
    int channel = 0;
};

/// An image of the size and type of `like`, with the picked channels in this order.
Stage pick_stage(const Format& like, const std::vector<Pick>& picks);

}  // namespace pixelbench
