#pragma once

#include <memory>
#include <vector>

#include "core/device/device.hpp"

namespace pixelbench::gpu {

/// GPUs first. Throws Error, with what to do about it, if there is no OpenCL device.
std::vector<std::shared_ptr<Device>> discover_opencl_devices();

}  // namespace pixelbench::gpu
