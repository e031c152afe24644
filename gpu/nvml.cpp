#include "gpu/nvml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/error.hpp"
#include "core/platform/shared_library.hpp"

namespace pixelbench::gpu {
namespace {

// The library comes with the driver but its header does not, so the little that is used is declared here.
using NvmlDevice = void*;

struct NvmlProcess {
    unsigned pid;
    unsigned long long used_bytes;
    unsigned gpu_instance;
    unsigned compute_instance;
};

struct Nvml {
    SharedLibrary library{{"libnvidia-ml.so.1"}, "NVML is absent"};
    int status = library.function<int()>("nvmlInit_v2")();
    int (*find)(const char*,
                NvmlDevice*) = library.function<int(const char*, NvmlDevice*)>("nvmlDeviceGetHandleByPciBusId_v2");
    int (*processes)(NvmlDevice, unsigned*, NvmlProcess*) =
        library.function<int(NvmlDevice, unsigned*, NvmlProcess*)>("nvmlDeviceGetComputeRunningProcesses_v3");
    int (*throttling)(NvmlDevice, unsigned long long*) =
        library.function<int(NvmlDevice, unsigned long long*)>("nvmlDeviceGetCurrentClocksThrottleReasons");
    int (*energy)(NvmlDevice, unsigned long long*) =
        library.function<int(NvmlDevice, unsigned long long*)>("nvmlDeviceGetTotalEnergyConsumption");
};

std::optional<Nvml> load_nvml() {
    try {
        return Nvml();
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Null unless the library knows that GPU, for which it then sets `device`.
const Nvml* nvml_for(const std::string& pci_address, NvmlDevice& device) {
    static const std::optional<Nvml> nvml = load_nvml();
    return nvml && nvml->status == 0 && nvml->find(pci_address.c_str(), &device) == 0 ? &*nvml : nullptr;
}

}  // namespace

std::optional<double> nvidia_joules(const std::string& pci_address) {
    NvmlDevice device = nullptr;
    const Nvml* nvml = nvml_for(pci_address, device);
    unsigned long long millijoules = 0;
    if (nvml == nullptr || nvml->energy(device, &millijoules) != 0) return std::nullopt;
    return static_cast<double>(millijoules) / 1000;
}

std::vector<std::string> nvidia_disturbances(const std::string& pci_address) {
    NvmlDevice device = nullptr;
    const Nvml* nvml = nvml_for(pci_address, device);
    if (nvml == nullptr) return {};
    std::vector<std::string> warnings;

    // In a container NVML reports the host's process ids, so this process is counted rather than recognised.
    std::array<NvmlProcess, 256> running{};
    auto count = static_cast<unsigned>(running.size());
    if (nvml->processes(device, &count, running.data()) == 0) {
        std::set<unsigned> ids;
        for (unsigned i = 0; i < count; ++i) ids.insert(running.at(i).pid);
        if (ids.size() > 1) warnings.emplace_back("another process is using this GPU, which can slow every phase");
    }

    constexpr unsigned long long power_limits = 0x04U | 0x80U;
    constexpr unsigned long long heat_limits = 0x08U | 0x20U | 0x40U;
    unsigned long long reasons = 0;
    if (nvml->throttling(device, &reasons) == 0 && (reasons & (power_limits | heat_limits)) != 0) {
        warnings.push_back(fmt::format("the GPU throttled its clock for {}; try --cooldown",
                                       (reasons & power_limits) != 0 ? "its power limit" : "heat"));
    }
    return warnings;
}

}  // namespace pixelbench::gpu
