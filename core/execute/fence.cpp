#include "core/execute/fence.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace pixelbench {
namespace {

std::string lane_of(const Action& action) {
    if (action.kind == Action::Kind::queued)
        return fmt::format("{} stream {}", action.device->info().id, action.queue + 1);
    return action.phase == Phase::compute ? action.device->info().id : "host";
}

}  // namespace

Fence::Fence(const Script& script, const std::vector<Device*>& devices, RunMode mode, std::stop_token stop)
    : actions_(script.actions), mode_(mode), stop_(std::move(stop)), done_(actions_.size()) {
    for (Device* device : devices) lanes_[device].queues = device->take_queues();
    timing_.spans.reserve(actions_.size() + 3);
    clock_ = {};
}

Fence::~Fence() {
    for (const auto& [device, lane] : lanes_) {
        try {
            if (lane.queues) lane.queues->finish();
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error is the one to report
        }
    }
}

void Fence::time_on_host(Phase phase, const std::function<void()>& work) {
    const double start = clock_.elapsed_ms();
    work();
    timing_.spans.push_back({"host", phase, -1, start, clock_.elapsed_ms()});
}

void Fence::start() {
    const auto last = std::ranges::find(actions_.rbegin(), actions_.rend(), Action::Kind::barrier, &Action::kind);
    perform_until(last == actions_.rend() ? actions_.size() : actions_.rend() - last - 1);
}

void Fence::perform_until(std::size_t end) {
    // A queue that is paused for long would fill up, and block the host.
    constexpr int longest_pause = 64;
    Queues* paused = nullptr;
    int paused_for = 0;
    for (; next_ < end; ++next_) {
        const Action& action = actions_[next_];
        if (mode_ == RunMode::compute_only && action.phase != Phase::compute) continue;
        if (stop_.stop_requested()) throw Cancelled();
        Lane& lane = lanes_.at(action.device);
        Queues* queues = lane.queues.get();
        const bool pausable = mode_ != RunMode::plain && action.kind == Action::Kind::queued && !action.blocks;
        // A new pause after an upload keeps the hand-over from the copy engine, some microseconds, out of the kernel's
        // span.
        const bool follows_upload =
            next_ > 0 && action.phase == Phase::compute && actions_[next_ - 1].phase == Phase::upload;
        if (paused != nullptr && (!pausable || follows_upload || ++paused_for == longest_pause))
            std::exchange(paused, nullptr)->resume();
        if (action.kind == Action::Kind::barrier) {
            queues->finish();
        } else if (action.kind == Action::Kind::immediate) {
            const double start = clock_.elapsed_ms();
            action.work({queues});
            done_[next_].interval = {start, clock_.elapsed_ms()};
        } else {
            if (!lane.clock_start) {
                lane.clock_start = clock_.elapsed_ms();
                queues->start_clock();
            }
            if (pausable && paused == nullptr) {
                (paused = queues)->pause();
                paused_for = 0;
            }
            if (action.traffic) queues->announce(action.queue, *action.traffic);
            if (action.after >= 0) queues->wait_for(action.queue, done_[action.after].span);
            done_[next_].span = queues->enqueue_timed(action.queue, action.work);
        }
    }
    if (paused != nullptr) paused->resume();
}

Timing Fence::wait() {
    perform_until(actions_.size());
    if (release_) time_on_host(Phase::release, release_);
    timing_.total_ms = clock_.elapsed_ms();
    for (std::size_t index = 0; index < done_.size(); ++index) {
        const Action& action = actions_[index];
        auto [start, end] = done_[index].interval;
        if (done_[index].span >= 0) {
            const Lane& lane = lanes_.at(action.device);
            const Interval on_device = lane.queues->interval(done_[index].span);
            start = lane.clock_start.value_or(0) + on_device.start_ms;
            end = start + on_device.end_ms - on_device.start_ms;
        }
        if (end >= 0) timing_.spans.push_back({lane_of(action), action.phase, action.step, start, end});
    }
    lanes_.clear();
    return std::move(timing_);
}

}  // namespace pixelbench
