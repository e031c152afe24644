#pragma once

#include "core/graph/parameter.hpp"
#include "kernels/geometry/resize/axis.hpp"

namespace pixelbench::kernels {

/// The two formats differ only in size. Colour is weighted by alpha.
Stage resize_stage(const Format& input, const Format& output, ResizeMethod method);

/// `method`, `antialias` and `enlarge`.
std::vector<Parameter> resampling_parameters();
ResizeMethod method_of(const Arguments& arguments);

/// To the nearest whole pixels, and at least one. Throws UsageError if that is too large.
Format scaled(const Format& input, double scale_x, double scale_y);
/// As large as fits that size, in its own proportions.
Format fitted_within(const Format& input, double width, double height, bool enlarge = true);

}  // namespace pixelbench::kernels
