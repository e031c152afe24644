#pragma once

#include <cstdint>
#include <span>

#include "core/graph/stage.hpp"

namespace pixelbench::kernels {

/// How a colour channel's histogram becomes the table that its samples are looked up in. An 8-bit image has 256 bins
/// and the others 65536. A channel's finite floats span all but the two at the ends, which the infinities have. Hidden
/// pixels and NaN are not counted; NaN is looked up in the first.
struct HistogramRule {
    /// Defines the kernel `make_table(counts, table)`, which runs with a work-group a channel; see bins.cl.
    std::string_view source;
    /// The same for one channel on the CPU. The table's entries are numbers of bins.
    void (*make_table)(std::span<const std::uint32_t> counts, std::span<int> table) = nullptr;
};

/// Reductions to the range of floats and to the counts, a stage that makes the table, and the look-up.
/// Throws UsageError if the image has more pixels than a bin can count.
std::vector<Stage> histogram_stages(const Format& input, const HistogramRule& rule);

}  // namespace pixelbench::kernels
