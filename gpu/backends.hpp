#pragma once

#include <vector>

#include "core/device/device_list.hpp"

namespace pixelbench {

/// CUDA and OpenCL. Nothing is loaded until a DeviceList asks.
std::vector<Backend> gpu_backends();

}  // namespace pixelbench
