#pragma once

#include <vector>

#include "core/device/device.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

/// The median time of `work` on the device's own clock, or on the CPU the least; each time from cold caches if `cold`.
double time_work(Device& device, const Work& work, int repeats, bool cold);

/// A copy within the device's memory that reads `bytes` and writes as many.
double time_copy(Device& device, std::size_t bytes);

/// A bare copy each way, in a mode that the device offers; for `streams`, both at the same time.
TransferCeiling time_transfer(Device& device, Transfer transfer, std::size_t bytes);

/// The largest buffer that ceilings are measured with on this device.
std::size_t ceiling_bytes(const Device& device);

/// The bandwidth of copying and of reading, and the arithmetic rate.
Ceilings measure_rates(Device& device);

}  // namespace pixelbench
