#pragma once

#include <stop_token>

#include "core/execute/script.hpp"
#include "core/stopwatch.hpp"

namespace pixelbench {

struct Timing {
    double total_ms = 0;
    std::vector<Span> spans;
};

enum class RunMode {
    /// As soon done as possible.
    plain,
    /// With cold caches, and no wait for the host inside a device's span.
    measured,
    /// Like `measured`, but on what earlier runs left in the devices' memory, with no transfer.
    compute_only,
};

/// A run of a script that its devices may still be working on. It has queues of its own, so runs overlap.
class Fence {
public:
    Fence(Fence&&) = default;
    Fence& operator=(Fence&&) = delete;
    /// Lets queued commands end, which must not outlive the memory that they use.
    ~Fence();

    /// Waits for the devices, and does what the host has left to do. Call it once.
    Timing wait();

private:
    friend class Job;

    struct Lane {
        std::shared_ptr<Queues> queues;
        std::optional<double> clock_start;
    };
    struct Done {
        int span = -1;
        Interval interval{-1, -1};
    };

    Fence(const Script& script, const std::vector<Device*>& devices, RunMode mode, std::stop_token stop);
    void time_on_host(Phase phase, const std::function<void()>& work);
    /// Performs all that comes before the last wait for a device.
    void start();
    void perform_until(std::size_t end);

    const std::vector<Action>& actions_;
    RunMode mode_;
    std::stop_token stop_;
    std::map<const Device*, Lane> lanes_;
    std::vector<Done> done_;
    std::size_t next_ = 0;
    /// Timed as the run's last span, if it is set.
    std::function<void()> release_;
    Timing timing_;
    Stopwatch clock_;
};

}  // namespace pixelbench
