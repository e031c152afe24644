#include "core/bench/machine.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "core/device/device.hpp"
#include "core/platform/system.hpp"
#include "core/version.hpp"

namespace pixelbench {

std::vector<Device*> select_devices(DeviceList& devices, const std::vector<std::string>& names) {
    if (names.empty()) return devices.all();
    std::vector<Device*> selected;
    for (const std::string& name : names) {
        Device* device = &devices.at(name);
        if (std::ranges::find(selected, device) == selected.end()) selected.push_back(device);
    }
    return selected;
}

Machine describe_machine(DeviceList& devices, const std::vector<Device*>& used) {
    Machine machine{std::string(program_version()),
                    system_name(),
                    fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                    cpu_threads(),
                    {devices.host().info()}};
    for (const Device* device : used) {
        if (std::ranges::find(machine.devices, device->info()) == machine.devices.end())
            machine.devices.push_back(device->info());
    }
    return machine;
}

}  // namespace pixelbench
