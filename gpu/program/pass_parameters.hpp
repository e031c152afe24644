// What the kernel of a pass is told at launch.
#pragma once

#include "core/device/device.hpp"

namespace pixelbench::gpu {

/// PASS_PARAMETERS declares what the kernel takes for its values, and PASS_ARGUMENTS hands that on. Both begin with a
/// comma.
Defines pass_parameters(const Pass& pass);

/// All of the kernel's arguments, to compute `rows` of the output.
std::vector<KernelArgument> pass_arguments(const Pass& pass, const PassViews& views, Range rows);

}  // namespace pixelbench::gpu
