#pragma once

#include <functional>

namespace pixelbench {

/// Calls `body(begin, end)` for pieces of [0, count) on all allowed threads. A piece has at least half of `grain`.
void parallel_ranges(int count, int grain, const std::function<void(int begin, int end)>& body);

/// Limits the threads of all CPU work in this process, libraries included; 0 means every core.
void limit_cpu_threads(int threads);
int cpu_threads();

/// The threads that parallel_ranges would use if this one called it.
int usable_threads();

/// While it lives, parallel_ranges keeps this thread's work on this thread, as is best when every core has its own.
class OneThread {
public:
    /// If not `wanted`, it lifts an outer one.
    explicit OneThread(bool wanted = true);
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;
    ~OneThread();

private:
    bool before_;
};

}  // namespace pixelbench
