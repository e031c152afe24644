#include "gpu/nvml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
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
};

std::optional<Nvml> load_nvml() {
    try {
        return Nvml();
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

std::vector<std::string> nvidia_disturbances(const std::string& pci_address) {
    static const std::optional<Nvml> nvml = load_nvml();
    NvmlDevice device = nullptr;
    if (!nvml || nvml->status != 0 || nvml->find(pci_address.c_str(), &device) != 0) return {};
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
