// Which device wins a warm run.

#include <fmt/core.h>

#include <algorithm>

#include "core/judge/rules.hpp"
#include "core/result/runs.hpp"
#include "core/result/significance.hpp"

namespace pixelbench {
namespace {

using namespace wording;

Advice advice_for(const Run& run) {
    const bool names_mode = transfers(run) && run.device != auto_device;
    return {run.device, run.schedule, names_mode ? std::optional(run.transfer) : std::nullopt};
}

bool ties(const Run& first, const Run& second) {
    return within_noise(first.total_ms, second.total_ms);
}

std::string duel(const Run& winner, const Run& loser) {
    return fmt::format("{} takes {} and {} {}, {}", named(winner), ms(total(winner)), named(loser), ms(total(loser)),
                       ties(winner, loser) ? "which is within noise" : times(total(loser), total(winner)) + " as long");
}

}  // namespace

void judge_winner(Judgement& judgement) {
    const Run& best = *judgement.best;
    if (judgement.cpu == nullptr || judgement.gpu == nullptr) {
        const char* missing = judgement.cpu == nullptr ? "The CPU alone was not measured." : "No GPU was measured.";
        const Run* rival = judgement.fastest([&](const Run& run) { return &run != &best; });
        if (rival == nullptr || total(*rival) < total(best)) {
            return judgement.add("winner", fmt::format("Warm, {} takes {}. {}", named(best), ms(total(best)), missing));
        }
        return judgement.add("winner", fmt::format("Warm, {}. {}", duel(best, *rival), missing), advice_for(best));
    }
    const std::vector<DeviceInfo>& devices = judgement.result.machine.devices;
    const auto info = std::ranges::find(devices, judgement.gpu->device, &DeviceInfo::id);
    const char* subject = info == devices.end() || info->is_gpu ? "The GPU" : "OpenCL on the CPU";
    const bool cpu_leads = &best == judgement.cpu;
    const Run& rival = cpu_leads ? *judgement.gpu : *judgement.cpu;
    const char* verdict = cpu_leads ? "is not worth it here" : "is faster";
    judgement.add("winner",
                  fmt::format("{} {}: warm, {}.", subject, ties(best, rival) ? "makes no difference" : verdict,
                              duel(best, rival)),
                  advice_for(ties(best, rival) ? *judgement.cpu : best));
}

void judge_auto(Judgement& judgement) {
    if (judgement.automatic == nullptr) return;
    const Run& automatic = *judgement.automatic;
    const Run& best = *judgement.best;
    std::string text = "auto puts " + describe_placement(automatic);
    if (transfers(automatic)) text += fmt::format(", with {} transfers", name_of(automatic.transfer));
    if (&automatic == &best) return judgement.add("auto", text + ".");
    const bool wins = !ties(automatic, best) && total(automatic) < total(best);
    std::string verdict = wins ? times(total(best), total(automatic)) + " as fast as"
                               : percent(total(automatic) / total(best) - 1) + " more than";
    if (ties(automatic, best)) verdict = "within noise of";
    judgement.add("auto",
                  fmt::format("{}, and takes {}: {} the best single device.", text, ms(total(automatic)), verdict),
                  wins ? std::optional(advice_for(automatic)) : std::nullopt);
}

void judge_runner_up(Judgement& judgement) {
    const Run& best = *judgement.best;
    // The winner's own finding speaks of the CPU against the others.
    if (&best != judgement.gpu || judgement.cpu == nullptr) return;
    const Run* rival = judgement.fastest([&](const Run& run) {
        return run.device != best.device && run.device != auto_device && run.device != host_device;
    });
    if (rival == nullptr || !ties(best, *rival)) return;
    judgement.add("noise", fmt::format("{} is within noise of the winner: {} against {}.", named(*rival),
                                       ms(total(*rival)), ms(total(best))));
}

}  // namespace pixelbench
