#pragma once

namespace pixelbench {

/// Keeps one core's widest multiply-add units busy for a fraction of a millisecond. Returns the operations done.
double multiply_add_burst();

}  // namespace pixelbench
