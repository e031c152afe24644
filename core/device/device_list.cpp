#include "core/device/device_list.hpp"

#include <fmt/core.h>

#include "core/device/cpu/cpu_device.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace pixelbench {

DeviceList::DeviceList(std::vector<Backend> backends) {
    entries_.push_back({{host_device, [] { return std::vector{make_cpu_device()}; }}});
    for (Backend& backend : backends) entries_.push_back({std::move(backend)});
}

DeviceList::Entry& DeviceList::discovered(Entry& entry) {
    const std::scoped_lock lock(*discovery_);
    if (entry.discovered) return entry;
    entry.discovered = true;
    const Stopwatch watch;
    try {
        entry.devices = entry.backend.discover();
    } catch (const Error& error) {
        entry.failure = error.what();
    }
    for (const auto& device : entry.devices) device->add_init_ms(watch.elapsed_ms());
    return entry;
}

Device& DeviceList::at(std::string_view name) {
    check_device_name(name);
    const std::string_view backend = name.substr(0, name.find(':'));
    for (Entry& entry : entries_) {
        if (entry.backend.name != backend) continue;
        std::string present;
        for (const auto& device : discovered(entry).devices) {
            if (name == backend || name == device->info().id) return *device;
            present += fmt::format("{}{} ({})", present.empty() ? "there is only " : ", ", device->info().id,
                                   device->info().name);
        }
        throw Error(fmt::format("device '{}' is not available: {}", name, present.empty() ? entry.failure : present));
    }
    throw Error(fmt::format("device '{}' is not available: there is no such back end", name));
}

Device& DeviceList::host() {
    return *discovered(entries_.front()).devices.front();
}

Device* DeviceList::first_gpu() {
    for (Entry& entry : entries_) {
        if (entry.backend.only_by_name) continue;
        for (const auto& device : discovered(entry).devices) {
            if (device->info().is_gpu) return device.get();
        }
    }
    return nullptr;
}

std::vector<Device*> DeviceList::all() {
    std::vector<Device*> devices;
    for (Entry& entry : entries_) {
        if (entry.backend.only_by_name) continue;
        for (const auto& device : discovered(entry).devices) devices.push_back(device.get());
    }
    return devices;
}

std::vector<DeviceInfo> DeviceList::infos() {
    std::vector<DeviceInfo> result;
    for (const Device* device : all()) result.push_back(device->info());
    return result;
}

std::vector<UnavailableBackend> DeviceList::unavailable() {
    std::vector<UnavailableBackend> result;
    for (Entry& entry : entries_) {
        if (entry.backend.only_by_name) continue;
        if (discovered(entry).devices.empty()) result.push_back({entry.backend.name, entry.failure});
    }
    return result;
}

}  // namespace pixelbench
