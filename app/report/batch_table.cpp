#include "app/report/batch_table.hpp"

#include <fmt/format.h>

#include "app/charts/labels.hpp"

namespace pixelbench::app {
namespace {

std::string figure(double value) {
    return number_text(value).toStdString();
}

std::string outcome_of(const BatchSummary& summary) {
    std::string text = fmt::format("{} file{} done", summary.done, summary.done == 1 ? "" : "s");
    if (summary.done > 0) {
        const double seconds = summary.elapsed_ms / 1000;
        text += fmt::format(" in {} s ({} files/s)", figure(seconds), figure(summary.done / seconds));
    }
    if (summary.skipped > 0) text += fmt::format(", {} skipped", summary.skipped);
    if (!summary.failures.empty()) text += fmt::format(", {} failed", summary.failures.size());
    if (summary.left > 0) text += fmt::format(", {} cancelled", summary.left);
    return text;
}

}  // namespace

Table batch_table(const BatchSummary& summary) {
    Table table{.title = outcome_of(summary)};
    if (summary.done == 0) return table;
    const ExecutorTimes& pipeline = summary.pipeline;
    std::string on;
    std::string shares;
    for (const auto& [id, files] : pipeline.devices) {
        on += (on.empty() ? " on " : ", ") + id;
        shares += fmt::format("{}{} on {}", shares.empty() ? "Files computed: " : ", ", files, id);
    }
    std::vector<std::pair<std::string, double>> stages{{"read and decode", summary.decode_ms},
                                                       {"plan, compile and allocate", pipeline.setup_ms},
                                                       {"compute" + on, pipeline.compute_ms},
                                                       {"encode and write", summary.encode_ms}};
    if (pipeline.devices.size() > pipeline.devices.count(host_device)) {
        stages.insert(stages.begin() + 2, {"stage and transfer", pipeline.transfer_ms});
    }
    const auto files = static_cast<double>(summary.done + summary.failures.size());
    double total_ms = 0;
    for (const auto& [name, ms] : stages) total_ms += ms;
    table.headings = {"stage", "seconds", "ms a file", "share"};
    for (const auto& [name, ms] : stages) {
        table.rows.push_back({name, fmt::format("{:.2f}", ms / 1000), fmt::format("{:.1f}", ms / files),
                              fmt::format("{:.0f}%", 100 * ms / total_ms)});
    }
    table.notes = {"Stages overlap across files, so their sum can exceed the elapsed time."};
    if (pipeline.devices.size() > 1) table.notes.insert(table.notes.begin(), shares + '.');
    return table;
}

}  // namespace pixelbench::app
