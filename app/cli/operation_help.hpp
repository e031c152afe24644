#pragma once

#include <string>
#include <vector>

#include "core/graph/operation.hpp"

// What `ops` prints.

namespace pixelbench::app {

/// A line an operation, by family.
std::string operation_list(const std::vector<Operation>& operations);

/// With its ports and parameters.
std::string operation_help(const Operation& operation);

std::string operations_json(const std::vector<Operation>& operations);

/// The text of docs/operations.md.
std::string operations_markdown(const std::vector<Operation>& operations);

}  // namespace pixelbench::app
