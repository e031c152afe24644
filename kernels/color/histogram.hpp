#pragma once

#include <cstdint>
#include <span>

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// How a colour channel's histogram becomes the table that its samples are looked up in. An 8-bit image has 256 bins
/// and the others 65536. Floats are clipped to 0 and 1; NaN is not counted, and is looked up as 0.
struct HistogramRule {
    /// Defines the kernel `make_table(counts, table)`, which runs with a work-group a channel; see bins.cl.
    std::string_view source;
    /// The same for one channel on the CPU. The table's entries are numbers of bins.
    void (*make_table)(std::span<const std::uint32_t> counts, std::span<int> table) = nullptr;
};

/// A reduction to the counts, a stage that makes the table, and the look-up.
/// Throws UsageError if the image has more pixels than a bin can count.
std::vector<Stage> histogram_stages(const Format& input, const HistogramRule& rule);

}  // namespace pixelbench::kernels
