#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/execute/engine.hpp"

// Measures the ways in which `auto` could run a pipeline. core/place/placement.hpp chooses among them.

namespace pixelbench {

/// One way to run a pipeline, timed from host to host.
struct Candidate {
    /// By node id.
    std::map<std::string, std::string> placement;
    Transfer transfer = Transfer::pinned;
    double total_ms = 0;
    double staging_ms = 0;
    /// Paid once in each process: opening the devices, and allocating.
    double init_ms = 0;
    double allocate_ms = 0;
};

struct Survey {
    /// Name and driver of the devices that were tried, by id.
    std::map<std::string, std::string> devices;
    /// The first leaves to the CPU all that it can run.
    std::vector<Candidate> candidates;
    /// Why a device could not be measured. Such a survey is not worth keeping.
    std::vector<std::string> failures;
};

/// As Survey::devices holds it.
std::string identity_of(const DeviceInfo& device);

/// Times each node on each device, alone and fused, and the transfers; finds the cheapest placement by those costs;
/// and times that placement and each single device in the transfer `modes`. `devices` begin with the CPU.
Survey survey(Engine& engine, const Workload& workload, const Configuration& configuration,
              const std::vector<Device*>& devices, const std::vector<Transfer>& modes, const Progress& progress);

}  // namespace pixelbench
