#pragma once

#include <memory>
#include <vector>

#include "core/device/device.hpp"

namespace pixelbench::gpu {

/// Throws Error, with what to do about it, if no CUDA device can be used.
std::vector<std::shared_ptr<Device>> discover_cuda_devices();

}  // namespace pixelbench::gpu
