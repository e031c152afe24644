#pragma once

#include <memory>

#include "core/device/device.hpp"

namespace pixelbench {

std::shared_ptr<Device> make_cpu_device();

/// Ordinary host memory with every page touched.
std::shared_ptr<Memory> allocate_pageable(std::size_t bytes);

/// memcpy on all allowed threads.
void copy_in_parallel(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace pixelbench
