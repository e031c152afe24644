// What one setting gained, from two runs that differ in nothing else.

#include <fmt/core.h>

#include <cmath>

#include "core/judge/rules.hpp"
#include "core/result/runs.hpp"
#include "core/result/significance.hpp"

namespace pixelbench {
namespace {

using namespace wording;

struct Setting {
    const char* kind;
    const char* doing;
    Advice without;
    Advice with;
};

bool has(const Run& run, const Advice& setting) {
    return run.schedule == setting.schedule.value_or(run.schedule) &&
           run.transfer == setting.transfer.value_or(run.transfer);
}

void judge_gain(Judgement& judgement, const Setting& setting) {
    const bool fuses = setting.with.schedule == Schedule::fused;
    const auto partner_of = [&](const Run& run) {
        return judgement.fastest([&](const Run& other) {
            // Where nothing could be fused, or nothing is transferred, the two runs are one.
            const bool matters = fuses ? other.steps.size() != run.steps.size() : transfers(run);
            return matters && other.device == run.device && other.pool == run.pool &&
                   other.schedule == setting.without.schedule.value_or(run.schedule) &&
                   other.transfer == setting.without.transfer.value_or(run.transfer);
        });
    };
    const Run* after = judgement.fastest([&](const Run& run) {
        return run.device != auto_device && has(run, setting.with) && partner_of(run) != nullptr;
    });
    if (after == nullptr) return;
    const Run& before = *partner_of(*after);
    const bool ties = within_noise(before.total_ms, after->total_ms);
    const bool gains = !ties && total(*after) < total(before);
    const std::string change = (gains ? "saves " : "adds ") + percent_text(std::abs(total(*after) / total(before) - 1));
    std::string text = fmt::format("{} on {} {} from host to host: {} against {}", setting.doing, after->device,
                                   ties ? "is within noise" : change, ms(total(*after)), ms(total(before)));
    if (fuses && transfers(*after) && phase_total(*after, Phase::upload)) {
        text += fmt::format(", with compute at {} against {}", ms(*phase_total(*after, Phase::compute)),
                            ms(*phase_total(before, Phase::compute)));
    }
    // It must not undo the verdict's advice, which may have gone further.
    const Run& chosen = judgement.lead ? judgement.lead->choice() : *judgement.best;
    const bool recommends = gains && after->device == chosen.device && has(chosen, setting.with);
    judgement.add(setting.kind, text + ".", recommends ? std::optional(setting.with) : std::nullopt);
}

}  // namespace

void judge_gains(Judgement& judgement) {
    for (const Setting& setting : std::initializer_list<Setting>{
             {"pinning", "Pinning memory", {.transfer = Transfer::pageable}, {.transfer = Transfer::pinned}},
             {"overlap", "Overlapping transfers", {.transfer = Transfer::pinned}, {.transfer = Transfer::streams}},
             {"residency", "Staying resident", {.schedule = Schedule::roundtrip}, {.schedule = Schedule::resident}},
             {"fusion", "Fusing", {.schedule = Schedule::resident}, {.schedule = Schedule::fused}}}) {
        judge_gain(judgement, setting);
    }
}

}  // namespace pixelbench
