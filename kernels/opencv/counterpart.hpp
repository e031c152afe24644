#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/graph/operation.hpp"

// The device `opencv`: each node as the call that a user of OpenCV would write.
namespace pixelbench::kernels::opencv {

/// As "OpenCV 4.6.0".
std::string version();

/// A Counterpart. The node has been lowered, so its arguments and formats go together.
std::optional<Stage> counterpart(const std::string& operation, const Arguments& arguments,
                                 const std::vector<Format>& inputs, const Format& output);

}  // namespace pixelbench::kernels::opencv
