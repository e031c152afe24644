#include "app/report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/charts/labels.hpp"
#include "core/measure/throughput.hpp"

namespace pixelbench {
namespace {

const std::string nothing = "-";
const std::string inside_kernel = "in kernel";

std::string figure(double value) {
    return number_text(value).toStdString();
}

std::string size_of(std::uint64_t bytes) {
    return bytes == 0 ? nothing : bytes_text(bytes).toStdString();
}

std::string label_of(const Run& run) {
    return run_label(run).toStdString();
}

/// What was not paid, or not measured, is a dash.
std::string cost(std::optional<double> milliseconds) {
    return milliseconds.value_or(0) == 0 ? nothing : figure(*milliseconds);
}

std::string transfer_cost(std::optional<double> milliseconds) {
    return milliseconds ? cost(milliseconds) : inside_kernel;
}

std::optional<double> median_of(const std::optional<Stats>& stats) {
    return stats ? std::optional(stats->median) : std::nullopt;
}

std::string rate(const std::optional<Throughput>& throughput) {
    return throughput ? describe(*throughput) : nothing;
}

}  // namespace

const Run* fastest_run(const Result& result) {
    const auto fastest = std::ranges::min_element(result.runs, {}, [](const Run& run) { return run.total_ms.median; });
    return fastest == result.runs.end() ? nullptr : &*fastest;
}

std::optional<double> phase_total(const Run& run, Phase phase) {
    double total = 0;
    for (const StepResult& step : run.steps) {
        std::optional<double> median = step.compute_ms.median;
        if (phase != Phase::compute) median = median_of(phase == Phase::upload ? step.upload_ms : step.download_ms);
        if (!median) return std::nullopt;
        total += *median;
    }
    return total;
}

Table totals_table(const Result& result) {
    Table table{.title = "Warm runs, host to host (medians, ms)",
                .headings = {"configuration", "total", "±", "vs best", "upload", "compute", "download", "allocation",
                             "overhead", "samples"}};
    const Run* fastest = fastest_run(result);
    for (const Run& run : result.runs) {
        const double best = fastest->total_ms.median;
        table.rows.push_back(
            {label_of(run), figure(run.total_ms.median), cost(median_uncertainty(run.total_ms.samples)),
             best > 0 ? fmt::format("{:.2f}x", run.total_ms.median / best) : nothing,
             transfer_cost(phase_total(run, Phase::upload)), cost(phase_total(run, Phase::compute)),
             transfer_cost(phase_total(run, Phase::download)), cost(run.allocate_ms.median + run.release_ms.median),
             figure(run.overhead_ms.median), std::to_string(run.total_ms.samples.size())});
    }
    if (std::ranges::count(result.runs, Transfer::streams, &Run::transfer) > 0) {
        table.notes.emplace_back("With streams the phases overlap, so they can add up to more than the total.");
    }
    return table;
}

Table steps_table(const Result& result, const Run& run) {
    Table table{.title = label_of(run),
                .headings = {"step", "device", "upload ms", "compute ms", "download ms", "upload rate", "compute rate",
                             "download rate"},
                .first_figure = 2,
                .warnings = run.warnings};
    for (const StepResult& step : run.steps) {
        table.rows.push_back({step_label(step).toStdString(), step.device, transfer_cost(median_of(step.upload_ms)),
                              figure(step.compute_ms.median), transfer_cost(median_of(step.download_ms)),
                              rate(upload_throughput(result, run, step)), rate(compute_throughput(result, step)),
                              rate(download_throughput(result, run, step))});
    }
    return table;
}

Table cold_table(const Result& result) {
    Table table{.title = "Cold start and files (ms), and memory",
                .headings = {"configuration", "start-up", "compile", "allocate", "first run", "decode", "staging",
                             "encode", "peak host", "peak device"}};
    for (const Run& run : result.runs) {
        table.rows.push_back({label_of(run), cost(run.cold.init_ms), cost(run.cold.compile_ms),
                              cost(run.cold.allocate_ms), cost(run.cold.first_run_ms), cost(run.decode_ms),
                              cost(run.staging_ms), cost(run.encode_ms), size_of(run.peak_host_bytes),
                              size_of(run.peak_device_bytes)});
    }
    return table;
}

Table unsupported_table(const Result& result) {
    Table table{.title = "Unsupported", .headings = {"device", "mode", "reason"}, .first_figure = 3};
    for (const Unsupported& one : result.unsupported) {
        table.rows.push_back({one.device, std::string(name_of(one.transfer)), one.reason});
    }
    return table;
}

std::vector<Table> ceiling_tables(const Result& result) {
    Table rates{.title = "Peak rates and least delays",
                .headings = {"device", "name", "copy GB/s", "fp32 GFLOP/s", "latency ms", "launch ms"},
                .first_figure = 2};
    Table copies{.title = "Bare copies",
                 .headings = {"device", "mode", "size", "upload ms", "upload GB/s", "download ms", "download GB/s"},
                 .first_figure = 2};
    Table buffers{.title = "Nine buffers of 600 MB in all (ms)",
                  .headings = {"device", "create", "release", "create again", "release again"}};
    for (const Ceilings& device : result.ceilings) {
        rates.rows.push_back({device.device, device_name(result, device.device).toStdString(),
                              cost(device.copy_gb_per_s), cost(device.fp32_gflop_per_s), cost(device.latency_ms),
                              cost(device.launch_ms)});
        for (const TransferCeiling& copy : device.transfers) {
            copies.rows.push_back({device.device, std::string(name_of(copy.transfer)), size_of(copy.bytes),
                                   cost(copy.upload_ms), cost(giga_rate(copy.bytes, copy.upload_ms)),
                                   cost(copy.download_ms), cost(giga_rate(copy.bytes, copy.download_ms))});
        }
        if (const auto& times = device.allocation) {
            buffers.rows.push_back({device.device, figure(times->first_create_ms), figure(times->first_release_ms),
                                    figure(times->again_create_ms), figure(times->again_release_ms)});
        }
    }
    return {rates, copies, buffers};
}

Table device_table(const DeviceInfo& device) {
    Table table{.title = fmt::format("{}: {}", device.id, device.name), .first_figure = 2};
    const auto add = [&](const std::string& label, const std::string& value) {
        if (!value.empty() && value != nothing) table.rows.push_back({label, value});
    };
    std::vector<std::string_view> modes(device.transfers.size());
    std::ranges::transform(device.transfers, modes.begin(), [](Transfer mode) { return name_of(mode); });
    add("Kind", device.is_gpu ? "GPU" : "CPU");
    add("Driver", device.driver);
    add("Memory", size_of(device.memory_bytes));
    add("Largest buffer", size_of(device.max_allocation_bytes));
    add("Transfer modes", fmt::to_string(fmt::join(modes, ", ")));
    for (const auto& [label, value] : device.properties) add(label, value);
    return table;
}

std::string describe(const InputInfo& input) {
    return fmt::format("{}, {}", input.name, describe(input.format));
}

std::string describe(const Node& node) {
    std::string text = node.op;
    for (const auto& [name, value] : node.params) text += fmt::format(" {}={}", name, to_text(value));
    if (!node.device.empty()) text += " device=" + node.device;
    return node.bypass ? text + " (bypassed)" : text;
}

}  // namespace pixelbench
