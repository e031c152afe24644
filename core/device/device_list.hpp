#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/device/device_info.hpp"

namespace pixelbench {

class Device;

struct Backend {
    std::string name;
    /// Throws Error with the reason if the back end has no device on this machine.
    std::function<std::vector<std::shared_ptr<Device>>()> discover;
};

/// The CPU and the devices of some back ends. A back end's driver is loaded only when it is first asked about,
/// which can take a second. One thread at a time may use the list and its devices.
class DeviceList {
public:
    explicit DeviceList(std::vector<Backend> backends = {});

    /// By id; "cuda" means "cuda:0". Throws UsageError for a malformed name and Error, with why, for an absent device.
    Device& at(std::string_view name);
    /// The CPU first.
    std::vector<Device*> all();
    std::vector<DeviceInfo> infos();
    std::vector<UnavailableBackend> unavailable();

private:
    struct Entry {
        Backend backend;
        bool discovered = false;
        std::vector<std::shared_ptr<Device>> devices;
        std::string failure;
    };

    static Entry& discovered(Entry& entry);

    std::vector<Entry> entries_;
};

/// Limits the threads of all CPU work in this process, libraries included; 0 means every core.
void limit_cpu_threads(int threads);
int cpu_threads();

}  // namespace pixelbench
