#pragma once

#include "core/graph/operation.hpp"

namespace pixelbench::kernels {

inline constexpr int largest_element = 31;

enum class Extreme { least, greatest };

/// `own`, and then `size`, `shape` and `border`.
std::vector<Parameter> element_parameters(std::vector<Parameter> own = {});

/// Erosion or dilation of the colour channels by the element that the arguments describe.
std::vector<Stage> extreme_stages(const Format& input, Extreme extreme, const Arguments& arguments);

}  // namespace pixelbench::kernels
