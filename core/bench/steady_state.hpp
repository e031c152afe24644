#pragma once

#include "core/device/queues.hpp"
#include "core/execute/batch.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

/// Gives the run its rate, latency and loads, from the items of a batch that began at `begun_ms`. There is at least
/// one. It takes the last three quarters of the time for which every thread had work, which it returns.
Interval describe_steady_state(const std::vector<ItemTimes>& items, double begun_ms, Run& run);

}  // namespace pixelbench
