#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/execute/sequencer.hpp"

namespace pixelbench {

/// Where a plan's values lie in host memory while its script is written, for the device whose turn it is.
class HostSlots {
public:
    HostSlots(const Plan& plan, DeviceList& devices, MemoryKind host_kind, Script& script, Sequencer& sequencer);

    /// A new place for a step's output. The CPU writes straight into the memory that a GPU will read.
    Slot& create(int value, int step);
    /// The value in memory that the device can use, copied there if need be.
    Slot& find(int value, int step);
    /// Gives back the places of the values that this step was the last to read.
    void release_inputs(int step);

private:
    /// Who provides the host memory that `device` transfers through, and its kind.
    std::pair<Device*, MemoryKind> host_side_of(Device* device);

    const Plan& plan_;
    Device& cpu_;
    MemoryKind host_kind_;
    Script& script_;
    Sequencer& sequencer_;
    std::set<int> sources_;
    std::set<int> results_;
    std::map<int, int> last_read_;
    std::map<int, Device*> first_uploader_;
    std::map<int, std::vector<Slot*>> copies_;
};

}  // namespace pixelbench
