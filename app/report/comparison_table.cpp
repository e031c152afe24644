#include "app/report/comparison_table.hpp"

#include <fmt/core.h>

#include <array>

#include "core/result/runs.hpp"

namespace pixelbench::app {

Table comparison_table(const Comparison& comparison) {
    Table table{.headings = {"configuration", "step", "phase", "old ms", "new ms", "new/old", "p", "verdict"},
                .first_figure = 3,
                .warnings = comparison.differences};
    enum Verdict { slower, faster, noise };
    constexpr std::array words{"slower", "faster", "within noise"};
    std::array<int, words.size()> totals{};
    bool untested = false;
    for (const Change& change : comparison.changes) {
        const Verdict direction = change.ratio() > 1 ? slower : faster;
        const Verdict verdict = change.within_noise ? noise : direction;
        std::string p = "-";
        if (change.p) p = *change.p < 0.001 ? "<0.001" : fmt::format("{:.3f}", *change.p);
        table.rows.push_back({change.configuration, change.step.empty() ? "whole run" : change.step, change.phase,
                              figure_text(change.old_ms), figure_text(change.new_ms),
                              fmt::format("{:.3f}", change.ratio()), p, words[verdict]});
        totals[verdict] += change.step.empty() ? 1 : 0;
        untested = untested || !change.p;
    }
    table.title = comparison.changes.empty() ? "The two Results have no configuration in common"
                                             : fmt::format("Whole runs: {} slower, {} faster, {} within noise",
                                                           totals[slower], totals[faster], totals[noise]);
    if (!comparison.changes.empty()) table.notes.emplace_back("Times are medians; p is from the Mann-Whitney test.");
    if (untested) table.notes.emplace_back("Where there are too few samples for it, the verdict goes by their ranges.");
    return table;
}

}  // namespace pixelbench::app
