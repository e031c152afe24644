#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/result/result.hpp"

// What the terminal and the reports say of a Result, as plain text that each of them lays out in its own way.

namespace pixelbench::app {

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
/// The same from file to file; no rows if that was not measured.
Table files_table(const Result& result);

inline constexpr std::string_view rates_legend =
    "Times are medians. After a rate stands its share of the device's ceiling.";

/// A row a step, with its rates, and the run's warnings.
Table steps_table(const Result& result, const Run& run);
/// A row a run: what is paid once, and memory.
Table cold_table(const Result& result);
/// A row for each device at each point; none if the Result is no sweep.
Table sweep_table(const Result& result);
Table unsupported_table(const Result& result);

/// Rates, bare copies and allocation, as far as they were measured. Some may have no rows.
std::vector<Table> ceiling_tables(const Result& result);

struct RunsWarned {
    std::string text;
    /// Which runs it concerns; empty for all.
    std::string runs;
};

/// Each warning once, in the order in which they first come, and then the sweep's.
std::vector<RunsWarned> warnings_by_run(const Result& result);

Table device_table(const DeviceInfo& device);

/// As "photo.jpg, 4000x3000 rgb u8".
std::string describe(const InputInfo& input);
/// As "--device cuda:0 --transfer streams".
std::string describe(const Advice& advice);
/// Its text, and its advice in brackets.
std::string describe(const Finding& finding);

}  // namespace pixelbench::app
