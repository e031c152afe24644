#include "core/execute/slots.hpp"

namespace pixelbench {

Slot& Slots::fresh(Device& device, MemoryKind kind, std::size_t bytes, int step) {
    return slots_.emplace_back(Slot{.device = &device, .kind = kind, .bytes = bytes, .step = step});
}

Slot& Slots::take(Device& device, MemoryKind kind, std::size_t bytes, int step, int queue) {
    auto& idle = idle_[{&device, kind, queue}];
    if (idle.empty()) {
        Slot& slot = fresh(device, kind, bytes, step);
        slot.queue = queue;
        return slot;
    }
    auto best = idle.lower_bound(bytes);
    if (best == idle.end()) --best;
    Slot& slot = *best->second;
    idle.erase(best);
    if (bytes > slot.bytes) {
        slot.bytes = bytes;
        slot.step = step;
    }
    return slot;
}

void Slots::give_back(Slot& slot) {
    // Shared memory is mapped either for the host to write or for it to read, so it keeps one role.
    if (slot.source >= 0 || slot.result || is_shared(slot.kind)) return;
    idle_[{slot.device, slot.kind, slot.queue}].emplace(slot.bytes, &slot);
}

std::size_t Slots::device_bytes(const Device& device) const {
    std::size_t bytes = 0;
    for (const Slot& slot : slots_) {
        if (slot.device == &device && takes_device_memory(slot.kind)) bytes += slot.bytes;
    }
    return bytes;
}

std::size_t Slots::host_bytes() const {
    std::size_t bytes = 0;
    for (const Slot& slot : slots_) bytes += slot.kind == MemoryKind::device ? 0 : slot.bytes;
    return bytes;
}

}  // namespace pixelbench
