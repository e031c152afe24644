#pragma once

#include <string>
#include <vector>

#include "core/graph/operation.hpp"

namespace pixelbench {

using Kind = Parameter::Kind;

/// The first of `choices` is the default.
Parameter choice_parameter(std::string name, std::string help, std::vector<std::string> choices);

Parameter border_parameter();
Border border_of(const Arguments& arguments);

/// Throws UsageError, naming both formats, unless the first two inputs have the same.
void require_same_format(const std::vector<Format>& inputs);

}  // namespace pixelbench
