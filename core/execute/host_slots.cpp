#include "core/execute/host_slots.hpp"

#include <algorithm>

#include "core/device/cpu/cpu_device.hpp"

namespace pixelbench {

HostSlots::HostSlots(const Plan& plan, DeviceList& devices, MemoryKind host_kind, Script& script, Sequencer& sequencer)
    : plan_(plan), cpu_(devices.host()), host_kind_(host_kind), script_(script), sequencer_(sequencer) {
    for (const auto& source : plan.sources) {
        if (plan.source_device.empty()) sources_.insert(source.second);
    }
    for (int index = 0; index < std::ssize(plan.steps); ++index) {
        const Step& step = plan.steps[index];
        for (const int input : step.on_host ? step.inputs : step.uploads) last_read_[input] = index;
        for (const int input : step.uploads) first_uploader_.try_emplace(input, &devices.at(step.device));
    }
    for (const auto& [id, value] : plan.results) {
        results_.insert(value);
        if (!plan.result_device.empty()) first_uploader_.try_emplace(value, &devices.at(plan.result_device));
    }
}

Slot& HostSlots::create(int value, int step) {
    const auto [owner, kind] = host_side_of(sequencer_.on_gpu() ? &sequencer_.device() : first_uploader_[value]);
    Slot& slot = script_.slots.take(*owner, kind, plan_.values[value].bytes(), step);
    slot.result = results_.contains(value);
    if (slot.result) script_.results[value] = &slot;
    copies_[value] = {&slot};
    return slot;
}

Slot& HostSlots::find(int value, int step) {
    const auto [owner, kind] = host_side_of(&sequencer_.device());
    std::vector<Slot*>& copies = copies_[value];
    const bool is_source = sources_.contains(value);
    if (!sequencer_.on_gpu() && !is_source) return *copies.front();
    const auto own = std::ranges::find(copies, owner, &Slot::device);
    if (own != copies.end()) return **own;
    const std::size_t bytes = plan_.values[value].bytes();
    Slot& slot = script_.slots.fresh(*owner, kind, bytes, step);
    if (is_source) {
        slot.source = value;
    } else {
        // One driver's pinned or shared memory is ordinary memory to another.
        sequencer_.add_migration(step, [&slot, from = copies.front(), bytes](Queue) {
            copy_in_parallel(slot.buffer.memory->host, from->buffer.memory->host, bytes);
        });
    }
    return *copies.emplace_back(&slot);
}

void HostSlots::release_inputs(int step) {
    for (const int input : plan_.steps[step].inputs) {
        const auto last = last_read_.find(input);
        if (last == last_read_.end() || last->second != step) continue;
        for (Slot* slot : copies_[input]) script_.slots.give_back(*slot);
    }
}

std::pair<Device*, MemoryKind> HostSlots::host_side_of(Device* device) {
    if (device == nullptr || device->on_host() || host_kind_ == MemoryKind::pageable) {
        return {&cpu_, MemoryKind::pageable};
    }
    return {device, host_kind_};
}

}  // namespace pixelbench
