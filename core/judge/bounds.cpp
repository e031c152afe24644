// Where a warm run's time goes.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/judge/rules.hpp"
#include "core/result/runs.hpp"
#include "core/result/throughput.hpp"

namespace pixelbench {
namespace {

using namespace wording;

bool shows_transfers(const Run& run) {
    return phase_total(run, Phase::upload) && phase_total(run, Phase::download);
}

/// The next setting to try against that bound, unless it was tried on this device.
std::pair<std::string, std::optional<Advice>> remedy_for(const Result& result, const Run& run, std::string_view cause) {
    const auto untried = [&](const auto& list, auto member, auto value) {
        return std::ranges::none_of(
            list, [&](const auto& each) { return each.device == run.device && each.*member == value; });
    };
    const auto is_open = [&](Transfer mode) {
        return untried(result.runs, &Run::transfer, mode) && untried(result.unsupported, &Unsupported::transfer, mode);
    };
    if (cause == "allocation") return {" Pooled buffers, the default, cost none.", std::nullopt};
    if (cause != "transfer") {
        if (run.steps.size() < 2 || !untried(result.runs, &Run::schedule, Schedule::fused)) return {};
        return {" Try fusing the nodes.", Advice{.schedule = Schedule::fused}};
    }
    if (run.schedule == Schedule::roundtrip && untried(result.runs, &Run::schedule, Schedule::resident)) {
        return {" Try leaving the data on the device between nodes.", Advice{.schedule = Schedule::resident}};
    }
    if ((run.transfer == Transfer::pageable || run.transfer == Transfer::async) && is_open(Transfer::pinned)) {
        return {" Try pinned memory.", Advice{.transfer = Transfer::pinned}};
    }
    if (run.transfer == Transfer::pinned && run.device != auto_device && is_open(Transfer::streams)) {
        return {" Try overlapping the transfers.", Advice{.transfer = Transfer::streams}};
    }
    return {};
}

}  // namespace

// Of the GPU if there is one, also where it loses: that is the answer to "why not?".
void judge_bounds(Judgement& judgement) {
    const Run& leader = judgement.gpu != nullptr ? *judgement.gpu : *judgement.best;
    const Run* run =
        judgement.fastest([&](const Run& each) { return each.device == leader.device && shows_transfers(each); });
    if (run == nullptr) {
        return judgement.add(
            "bound",
            fmt::format("With {} the transfers happen inside the kernels, so what bounds {} cannot be told; "
                        "pinned shows them apart.",
                        name_of(leader.transfer), leader.device),
            Advice{.transfer = Transfer::pinned});
    }
    const double compute = *phase_total(*run, Phase::compute);
    const double transfer = *phase_total(*run, Phase::upload) + *phase_total(*run, Phase::download);
    const std::array<std::pair<double, std::string_view>, 4> parts{
        {{compute, "compute"},
         {transfer, "transfer"},
         {run->overhead_ms.median, "launch overhead"},
         {run->allocate_ms.median + run->release_ms.median, "allocation"}}};
    const auto [time, cause] = std::ranges::max(parts);
    if (time <= 0) return;
    double sum = 0;
    for (const auto& part : parts) sum += part.first;
    const char* whole = run->transfer == Transfer::streams && transfer > 0 ? "its overlapping phases" : "its time";
    std::string text = fmt::format("Host to host, {} is bound by {}: {}, {} of {}", named(*run), cause, ms(time),
                                   percent_text(time / sum), whole);
    if (cause != "compute") text += fmt::format(", against {} of compute", ms(compute));
    if (cause == "compute" && transfer > 0) text += fmt::format(", against {} of transfer", ms(transfer));
    const auto [remedy, advice] = remedy_for(judgement.result, *run, cause);
    judgement.add("bound", text + "." + remedy, advice);
}

void judge_costliest(Judgement& judgement) {
    // One step a node tells most, and whole images' kernels more than those of strips or with transfers inside.
    const auto rank = [&](const Run& run) {
        const bool plain = run.transfer != Transfer::streams && shows_transfers(run);
        return std::tuple(run.device == judgement.best->device, plain, run.steps.size(), -total(run));
    };
    const Run& run = *std::ranges::max_element(judgement.result.runs, {}, rank);
    const double compute = *phase_total(run, Phase::compute);
    if (compute <= 0) return;
    const StepResult& step =
        *std::ranges::max_element(run.steps, {}, [](const StepResult& each) { return each.compute_ms.median; });
    const double time = step.compute_ms.median;
    const char* noun = step.nodes.size() > 1 ? "fused step" : "node";
    std::string text =
        run.steps.size() > 1
            ? fmt::format("On {} the costliest {} is {}: {}, {} of all compute", step.device, noun, step_name(step),
                          ms(time), percent_text(time / compute))
            : fmt::format("On {} the {} {} computes for {}", step.device, noun, step_name(step), ms(time));
    if (const std::optional<Throughput> rate = compute_throughput(judgement.result, step)) {
        text += ". It runs at " + describe(Throughput{rate->rate, rate->unit});
        const char* ceiling = rate->unit == Throughput::Unit::gb_per_s ? "memory bandwidth" : "arithmetic rate";
        if (rate->share) text += fmt::format(", {} of the device's {}", percent_text(*rate->share), ceiling);
        if (rate->from_cache) text += ", which is beyond the memory's bandwidth because the data lies in the cache";
    }
    judgement.add("costliest", text + ".");
}

}  // namespace pixelbench
