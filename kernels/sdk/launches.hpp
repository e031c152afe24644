#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/device/recorder.hpp"

namespace pixelbench::kernels {

/// A kernel that a stage records, before it is launched.
struct ImageKernel {
    /// Joined in this order.
    std::vector<std::string_view> sources;
    Defines defines;
};

/// CHANNELS, COLORS, SAMPLE_BYTES and FULL_SCALE, as point and window bodies have them; and `more`.
Defines format_defines(const Format& format, const Defines& more = {});

/// Launches `groups` work-groups in x, each of the device's most threads. The kernel's arguments are a pointer and an
/// int pitch for each of `images`, and then `arguments`.
void launch_on(Recorder& recorder, const ImageKernel& kernel, const std::string& entry, int groups,
               const std::vector<View>& images, const std::vector<KernelArgument>& arguments);

/// Rows that are worth a thread's while, for parallel_ranges.
int row_grain(const Format& format);

}  // namespace pixelbench::kernels
