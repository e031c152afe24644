#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "core/device/device_info.hpp"

namespace pixelbench {

enum class Schedule { roundtrip, resident, fused };

inline constexpr std::array all_schedules{Schedule::roundtrip, Schedule::resident, Schedule::fused};

std::string_view name_of(Schedule schedule);
/// Throws UsageError.
Schedule parse_schedule(std::string_view name);

/// One way to run a pipeline. None of it changes the pixels of an exact operation.
struct Configuration {
    /// For the nodes that name none.
    std::string device = host_device;
    Schedule schedule = Schedule::fused;
    Transfer transfer = Transfer::pinned;
    /// Queues that the `streams` mode uses.
    int streams = 4;
    /// False to create and release the device's buffers in every run.
    bool pool = true;
    /// Bytes that one GPU may hold; 0 for all that it has.
    std::size_t memory_limit = 0;
    /// What `auto` stands for, by node id, as core/place/placement.hpp chose it. Other nodes run on the CPU.
    std::map<std::string, std::string> placement;
    /// Whether `auto` chose the transfer mode too. Nobody then needs a warning that the mode is of little use.
    bool auto_transfer = false;
};

inline constexpr int max_streams = 32;

}  // namespace pixelbench
