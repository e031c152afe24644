#pragma once

#include <vector>

#include "core/device/device_list.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

/// The devices of those names, each once; every device if none is named.
std::vector<Device*> select_devices(DeviceList& devices, const std::vector<std::string>& names);

/// The program, the system, the time, the CPU and the devices `used`.
Machine describe_machine(DeviceList& devices, const std::vector<Device*>& used);

}  // namespace pixelbench
