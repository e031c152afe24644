#pragma once

#include <cstddef>

namespace pixelbench {

/// Keeps one core's widest multiply-add units busy for a fraction of a millisecond. Returns the operations done.
double multiply_add_burst();

/// Copies with stores that do not first read the lines which they overwrite, so that memory moves only the bytes that
/// are counted. `to` starts a cache line.
void copy_past_caches(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace pixelbench
