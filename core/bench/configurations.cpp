#include "core/bench/configurations.hpp"

#include <algorithm>

#include "core/execute/script.hpp"
#include "core/graph/code.hpp"
#include "core/result/runs.hpp"

namespace pixelbench {

std::vector<Configuration> list_configurations(Engine& engine, const Pipeline& pipeline, const BenchOptions& options) {
    std::vector<std::string> devices;
    if (options.devices.empty()) {
        for (const DeviceInfo& info : engine.devices.infos()) devices.push_back(info.id);
    }
    for (const std::string& name : options.devices) {
        const std::string id = name == auto_device ? name : engine.devices.at(name).info().id;
        if (std::ranges::find(devices, id) == devices.end()) devices.push_back(id);
    }
    // Last, or the kernels that it compiles while it chooses would be missing from the others' cold starts.
    if (std::erase(devices, auto_device) > 0) devices.emplace_back(auto_device);
    const bool placed_on_gpu = std::ranges::any_of(pipeline.nodes, [&](const Node& node) {
        return node.device.starts_with("cuda") || node.device.starts_with("opencl") || code_of(node, engine.catalogue);
    });
    std::vector<Configuration> configurations;
    for (const std::string& device : devices) {
        // OpenCV fuses nothing.
        for (const Schedule schedule : device == opencv_device ? std::vector{Schedule::resident} : options.schedules) {
            for (const Transfer transfer : options.transfers) {
                configurations.push_back({device, schedule, transfer, options.streams, options.pool});
                // With no GPU involved, the transfer modes are all the same.
                if (computes_on_host(device) && !placed_on_gpu) break;
                if (device == auto_device && options.auto_transfer) break;
            }
        }
    }
    return configurations;
}

std::vector<Configuration> configurations_between(const Route& route, Engine& engine, const std::vector<Run>& runs,
                                                  const BenchOptions& options) {
    std::vector<Configuration> chosen;
    for (const Run& run : runs) {
        if (run.device == auto_device || std::ranges::count(chosen, run.device, &Configuration::device) > 0) continue;
        // A driver that is really the CPU would compile and decode for long, and tell nothing about a GPU.
        const bool is_emulated = !computes_on_host(run.device) && !engine.devices.at(run.device).info().is_gpu;
        if (is_emulated && route.has(End::file) && options.devices.empty()) continue;
        const Schedule schedule = run.device == opencv_device ? Schedule::resident : options.schedules.back();
        const bool keeps_mode = !route.has(End::device) || !is_shared(host_memory(run.transfer));
        chosen.push_back(
            {run.device, schedule, keeps_mode ? run.transfer : Transfer::pinned, options.streams, options.pool});
    }
    return chosen;
}

}  // namespace pixelbench
