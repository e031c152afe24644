#include "core/result/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pixelbench {

const Stats& pace_of(const Run& run) {
    return run.sustained ? run.sustained->item_ms : run.total_ms;
}

const Run* fastest_run(const std::vector<Run>& runs, const std::function<bool(const Run&)>& eligible) {
    const Run* fastest = nullptr;
    for (const Run& run : runs) {
        if (eligible && !eligible(run)) continue;
        if (fastest == nullptr || pace_of(run).median < pace_of(*fastest).median) fastest = &run;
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
        } else if (pace_of(run).median < pace_of(**same).median) {
            *same = &run;
        }
    }
    return fastest;
}

const std::vector<Run>& runs_between(const Result& result, const Route& route) {
    static const std::vector<Run> none;
    if (route == host_route) return result.runs;
    const auto found = std::ranges::find(result.scenarios, route, &Scenario::route);
    return found == result.scenarios.end() ? none : found->runs;
}

std::vector<Route> routes_of(const Result& result) {
    if (!result.ends.empty()) return result.ends;
    std::vector<Route> routes(result.scenarios.size() + 1, host_route);
    std::ranges::transform(result.scenarios, routes.begin(), &Scenario::route);
    return routes;
}

const std::vector<Run>& file_runs(const Result& result) {
    for (const Route& route : routes_of(result)) {
        if (route.has(End::file)) return runs_between(result, route);
    }
    return runs_between(result, {End::file, End::file});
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

bool computes_on_host(const std::string& device) {
    return device == host_device || device == opencv_device;
}

bool transfers(const Run& run) {
    const bool names_a_gpu = !computes_on_host(run.device) && run.device != auto_device;
    return names_a_gpu || !std::ranges::all_of(run.steps, computes_on_host, &StepResult::device);
}

double paid_once_ms(const Result& result, const Run& run) {
    if (run.sustained && run.sustained->process_ms) return *run.sustained->process_ms;
    const auto loading_ms = [](const Run& each) { return each.cold.compiled ? 0 : each.cold.compile_ms; };
    // An earlier run may have left its kernels ready for this one.
    const auto first = std::ranges::find_if(result.runs, [&](const Run& other) {
        return other.device == run.device && other.steps.size() == run.steps.size();
    });
    const ColdStart& cold = run.cold;
    const double first_items_ms = run.sustained
                                      ? run.sustained->ramp_ms
                                      : cold.allocate_ms + std::max(0.0, cold.first_run_ms - run.total_ms.median);
    return cold.init_ms + std::max(loading_ms(run), first == result.runs.end() ? 0 : loading_ms(*first)) +
           first_items_ms;
}

double job_ms(const Result& result, const Run& run, double items) {
    return paid_once_ms(result, run) + run.total_ms.median + (items - 1) * pace_of(run).median;
}

std::string place_of(const Run& run) {
    std::vector<std::string> places;
    for (const StepResult& step : run.steps) {
        if (!step.kind && std::ranges::count(places, step.device) == 0) places.push_back(step.device);
    }
    if (places.empty() || run.device == auto_device) return run.device;
    std::ranges::sort(places, {}, [&](const std::string& place) { return std::pair(place != run.device, place); });
    return fmt::to_string(fmt::join(places, " + "));
}

std::string run_name(const Run& run) {
    const std::string place = place_of(run);
    std::vector<std::string_view> parts{place, name_of(run.schedule)};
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

std::string percent_text(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

}  // namespace pixelbench
