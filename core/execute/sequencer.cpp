#include "core/execute/sequencer.hpp"

#include <utility>

namespace pixelbench {
namespace {

Traffic traffic_of(Phase phase) {
    if (phase == Phase::upload) return Traffic::uploads;
    return phase == Phase::download ? Traffic::downloads : Traffic::kernels;
}

}  // namespace

void Sequencer::turn_to(Device& device) {
    if (&device != device_) end_turn();
    device_ = &device;
}

void Sequencer::end_turn() {
    if (device_ == nullptr) return;
    barrier();
    lent_.clear();
    for (const Loan& loan : std::exchange(loans_, {})) {
        if (loan.slot->source >= 0) continue;
        add_migration(loan.step,
                      [loan](Queue queue) { queue.set->reclaim(*loan.slot->buffer.memory, !loan.written_by_device); });
    }
}

void Sequencer::overlap_on(int queue) {
    overlapping_ = true;
    queue_ = queue;
}

void Sequencer::end_overlap() {
    queue_ = 0;
    if (std::exchange(overlapping_, false)) barrier();
}

Action& Sequencer::add(Phase phase, int step, Work work) {
    Action& action = append(on_gpu() ? Action::Kind::queued : Action::Kind::immediate, phase, step, std::move(work));
    const int position = static_cast<int>(actions_.size()) - 1;
    const auto [previous, is_first] = last_of_phase_.try_emplace(phase, position);
    if (actions_[previous->second].queue != queue_) action.after = previous->second;
    previous->second = position;
    action.blocks = overlapping_ || (phase != Phase::compute && host_kind_ == MemoryKind::pageable);
    if (overlapping_) action.traffic = traffic_of(phase);
    return action;
}

void Sequencer::add_migration(int step, Work work) {
    append(Action::Kind::immediate, Phase::migrate, step, std::move(work));
}

void Sequencer::barrier() {
    if (!last_of_phase_.empty() && on_gpu()) append(Action::Kind::barrier, Phase::compute, -1, {});
    last_of_phase_.clear();
}

void Sequencer::share(const Slot& slot, int step, bool is_output) {
    if (!is_shared(slot.kind) || !on_gpu()) return;
    if (is_output) written_by_device_.insert(&slot);
    if (!lent_.insert(&slot).second) return;
    // Sharing waits for the queue, and that wait is not migration.
    barrier();
    loans_.push_back({&slot, step, written_by_device_.contains(&slot)});
    add_migration(step, [&slot](Queue queue) { queue.set->share(*slot.buffer.memory); });
}

Action& Sequencer::append(Action::Kind kind, Phase phase, int step, Work work) {
    return actions_.emplace_back(Action{kind, device_, phase, step, queue_, std::move(work)});
}

}  // namespace pixelbench
