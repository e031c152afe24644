#pragma once

#include <string_view>

namespace pixelbench {

/// What is done for an item of a batch. The CPU's codecs include reading and writing, which stand alone only beside a
/// device's.
enum class Activity { read, decode, upload, compute, download, encode, write };

std::string_view name_of(Activity activity);
/// Throws UsageError.
Activity parse_activity(std::string_view name);

/// Milliseconds since some moment, the same for all threads.
double steady_ms();

/// A stretch of work for an item, by steady_ms().
struct Stint {
    Activity activity = Activity::compute;
    /// False for a device's kernels and copies.
    bool on_host = true;
    double start_ms = 0;
    double end_ms = 0;
};

}  // namespace pixelbench
