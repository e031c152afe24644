#pragma once

#include <vector>

#include "core/graph/parameter.hpp"
#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// What a filter does with an image's alpha channel.
enum class Alpha {
    /// Leaves it as it is.
    kept,
    /// Filters it, and weights colour by it so that hidden colour does not bleed. Colour is 0 where alpha ends up 0.
    weighted,
};

/// A weighted sum of the neighbourhood, times `scale`, plus `offset`. Kernels are anchored at size / 2.
struct LinearFilter {
    Border border = Border::reflect101;
    Alpha alpha = Alpha::kept;
    float scale = 1;
    float offset = 0;
    /// The weights are positive and sum to one, so that nothing leaves the range and there is no scale or offset.
    bool averages = false;
};

/// For any kernel; alpha is kept.
Stage dense_stage(const Format& input, const Matrix& kernel, const LinearFilter& filter);

/// For the kernel that is `column` times `row`.
std::vector<Stage> separable_stages(const Format& input, const std::vector<double>& row,
                                    const std::vector<double>& column, const LinearFilter& filter);

}  // namespace pixelbench::kernels
