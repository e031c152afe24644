#pragma once

#include <functional>

namespace pixelbench {

/// Calls `body(begin, end)` for pieces of [0, count) on all allowed threads. A piece has at least half of `grain`.
void parallel_ranges(int count, int grain, const std::function<void(int begin, int end)>& body);

}  // namespace pixelbench
