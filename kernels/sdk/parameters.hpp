#pragma once

#include <string>
#include <vector>

#include "core/graph/operation.hpp"

namespace pixelbench::kernels {

using Kind = Parameter::Kind;

/// The first of `choices` is the default.
Parameter choice_parameter(std::string name, std::string help, std::vector<std::string> choices);

/// The odd width and height of a window.
Parameter size_parameter(int usual, int largest);
/// A position or a length, 0 by default.
Parameter pixels_parameter(std::string name, std::string help);
Parameter level_parameter(std::string name, std::string help, std::string usual);

Parameter border_parameter(Border usual = Border::reflect101);
Border border_of(const Arguments& arguments);

/// Throws UsageError, naming both formats, unless the first two inputs have the same.
void require_same_format(const std::vector<Format>& inputs);

}  // namespace pixelbench::kernels
