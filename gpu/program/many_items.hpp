#pragma once

#include <optional>

#include "core/device/command.hpp"

namespace pixelbench::gpu {

/// As Device::for_many. The parameters become variables that are read from the table, and the body stays as it is.
/// Macros in the list of parameters must be named ..._PARAMETERS or ..._ARGUMENTS, and only the kernel itself
/// may ask for GROUP_X and GROUP_Y.
std::optional<Launch> kernel_for_many(const Launch& launch);

}  // namespace pixelbench::gpu
