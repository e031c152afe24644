#include "core/result/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pixelbench {

const Run* fastest_run(const std::vector<Run>& runs, const std::function<bool(const Run&)>& eligible) {
    const Run* fastest = nullptr;
    for (const Run& run : runs) {
        if (eligible && !eligible(run)) continue;
        if (fastest == nullptr || run.total_ms.median < fastest->total_ms.median) fastest = &run;
    }
    return fastest;
}

const Run* fastest_on(const std::vector<Run>& runs, const std::string& device) {
    return fastest_run(runs, [&](const Run& run) { return run.device == device; });
}

std::vector<const Run*> fastest_by_device(const std::vector<Run>& runs) {
    std::vector<const Run*> fastest;
    for (const Run& run : runs) {
        const auto same = std::ranges::find(fastest, run.device, &Run::device);
        if (same == fastest.end()) {
            fastest.push_back(&run);
        } else if (run.total_ms.median < (*same)->total_ms.median) {
            *same = &run;
        }
    }
    return fastest;
}

const std::vector<Run>& file_runs(const Result& result) {
    static const std::vector<Run> none;
    for (const Scenario& scenario : result.scenarios) {
        if (scenario.from == file_end && scenario.to == file_end) return scenario.runs;
    }
    return none;
}

double codec_total(const Run& run, std::string_view kind) {
    double total = 0;
    for (const StepResult& step : run.steps) total += step.kind == kind ? step.compute_ms.median : 0;
    return total;
}

std::optional<double> phase_total(const Run& run, Phase phase) {
    double total = 0;
    for (const StepResult& step : run.steps) {
        const std::optional<Stats>& transfer = phase == Phase::upload ? step.upload_ms : step.download_ms;
        if (phase != Phase::compute && !transfer) return std::nullopt;
        total += phase == Phase::compute ? step.compute_ms.median : transfer->median;
    }
    return total;
}

bool transfers(const Run& run) {
    const bool names_a_gpu = run.device != host_device && run.device != auto_device;
    return names_a_gpu ||
           std::ranges::any_of(run.steps, [](const StepResult& step) { return step.device != host_device; });
}

double paid_once_ms(const Result& result, const Run& run) {
    const auto first = std::ranges::find_if(result.runs, [&](const Run& other) {
        return other.device == run.device && other.steps.size() == run.steps.size();
    });
    const ColdStart& cold = run.cold;
    const double compile_ms = std::max(cold.compile_ms, first == result.runs.end() ? 0 : first->cold.compile_ms);
    return cold.init_ms + compile_ms + cold.allocate_ms + std::max(0.0, cold.first_run_ms - run.total_ms.median);
}

std::string run_name(const Run& run) {
    std::vector<std::string_view> parts{run.device, name_of(run.schedule)};
    if (transfers(run)) parts.push_back(name_of(run.transfer));
    if (!run.pool) parts.emplace_back("no pool");
    return fmt::to_string(fmt::join(parts, " · "));
}

std::string step_name(const StepResult& step) {
    return fmt::format("{}{}", step.kind ? *step.kind + ' ' : "", fmt::join(step.nodes, " + "));
}

std::string describe_placement(const Run& run) {
    constexpr std::size_t most_named = 6;
    std::vector<std::pair<std::string, std::vector<std::string>>> places;
    for (const StepResult& step : run.steps) {
        auto place = std::ranges::find(places, step.device, [](const auto& each) { return each.first; });
        if (place == places.end()) place = places.insert(place, {step.device, {}});
        place->second.insert(place->second.end(), step.nodes.begin(), step.nodes.end());
    }
    if (places.size() < 2) return "every node on " + (places.empty() ? host_device : places.front().first);
    std::vector<std::string> parts;
    parts.reserve(places.size());
    for (const auto& [device, nodes] : places) {
        parts.push_back(nodes.size() > most_named ? fmt::format("{} nodes on {}", nodes.size(), device)
                                                  : fmt::format("{} on {}", fmt::join(nodes, ", "), device));
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

std::string figure_text(double value) {
    if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
    // From the rounded value, so that 9.996 counts as 10.0.
    const auto magnitude = static_cast<int>(std::floor(std::log10(std::abs(value) / 0.9995)));
    return fmt::format("{:.{}f}", value, std::clamp(2 - magnitude, 0, 6));
}

}  // namespace pixelbench
