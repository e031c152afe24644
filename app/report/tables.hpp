#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/measure/result.hpp"

// What the terminal and the reports say of a Result, as plain text that each of them lays out in its own way.

namespace pixelbench {

struct Table {
    std::string title;
    /// Empty for a list of labels and values.
    std::vector<std::string> headings;
    std::vector<std::vector<std::string>> rows;
    /// The columns from this one on hold figures.
    std::size_t first_figure = 1;
    std::vector<std::string> notes;
    std::vector<std::string> warnings;
};

/// A row a run: its total and what that is made of.
Table totals_table(const Result& result);
inline constexpr std::string_view rates_legend =
    "Times are medians. After a rate stands its share of the device's ceiling.";

/// A row a step, with its rates, and the run's warnings.
Table steps_table(const Result& result, const Run& run);
/// A row a run: what is paid once, and memory.
Table cold_table(const Result& result);
Table unsupported_table(const Result& result);

/// Rates, bare copies and allocation, as far as they were measured. Some may have no rows.
std::vector<Table> ceiling_tables(const Result& result);

Table device_table(const DeviceInfo& device);

/// As "photo.jpg, 4000x3000 rgb u8".
std::string describe(const InputInfo& input);
/// As "gaussian size=5 device=cuda".
std::string describe(const Node& node);

/// The run with the least median total; null if there is none.
const Run* fastest_run(const Result& result);

/// The medians of one phase, added over a run's steps; absent if that cannot be told from compute.
std::optional<double> phase_total(const Run& run, Phase phase);

}  // namespace pixelbench
