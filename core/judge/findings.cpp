#include "core/judge/findings.hpp"

#include <fmt/core.h>

#include "core/judge/rules.hpp"
#include "core/result/runs.hpp"

namespace pixelbench {

Judgement::Judgement(const Result& judged)
    : result(judged),
      cpu(fastest([](const Run& run) { return run.device == host_device; })),
      gpu(fastest([](const Run& run) { return run.device != host_device && run.device != auto_device; })),
      automatic(fastest([](const Run& run) { return run.device == auto_device; })),
      best(
          fastest([this](const Run& run) { return run.device != auto_device || (cpu == nullptr && gpu == nullptr); })) {
}

const Run* Judgement::fastest(const std::function<bool(const Run&)>& eligible) const {
    return fastest_run(result.runs, [&](const Run& run) { return run.total_ms.median > 0 && eligible(run); });
}

void Judgement::add(const char* kind, std::string text, std::optional<Advice> advice) {
    findings.push_back({kind, std::move(text), std::move(advice)});
}

std::string wording::ms(double milliseconds) {
    return figure_text(milliseconds) + " ms";
}

std::string wording::times(double longer_ms, double shorter_ms) {
    return figure_text(longer_ms / shorter_ms) + " times";
}

std::string wording::percent(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

std::string wording::named(const Run& run) {
    const std::string mode = transfers(run) ? fmt::format(", {}", name_of(run.transfer)) : "";
    return fmt::format("{} ({}{})", run.device, name_of(run.schedule), mode);
}

std::vector<Finding> findings_of(const Result& result) {
    Judgement judgement(result);
    judge_break_even(judgement);
    for (const auto rule : {judge_winner, judge_auto, judge_bounds, judge_one_file, judge_codec, judge_payback,
                            judge_costliest, judge_gains, judge_runner_up}) {
        if (judgement.best != nullptr) rule(judgement);
    }
    return std::move(judgement.findings);
}

Result with_findings(Result result) {
    if (result.findings.empty()) result.findings = findings_of(result);
    return result;
}

}  // namespace pixelbench
