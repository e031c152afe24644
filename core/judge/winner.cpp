// Which configuration wins a warm run from host to host.

#include <fmt/core.h>

#include "core/judge/rules.hpp"
#include "core/result/runs.hpp"
#include "core/result/significance.hpp"

namespace pixelbench {
namespace {

using namespace wording;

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
    // The verdict has set the devices against each other.
    const Run* rival = judgement.fastest([&](const Run& run) { return &run != &best && run.device == best.device; });
    if (rival == nullptr) return;
    judgement.add("winner", fmt::format("Host to host, {}.", duel(best, *rival)), advice_for(best));
}

void judge_auto(Judgement& judgement) {
    if (judgement.automatic == nullptr) return;
    const Run& automatic = *judgement.automatic;
    const Run& best = *judgement.best;
    std::string text = "Host to host, auto puts " + describe_placement(automatic);
    if (transfers(automatic)) text += fmt::format(", with {} transfers", name_of(automatic.transfer));
    if (&automatic == &best) return judgement.add("auto", text + ".");
    const bool wins = !ties(automatic, best) && total(automatic) < total(best);
    std::string verdict = wins ? times(total(best), total(automatic)) + " as fast as"
                               : percent_text(total(automatic) / total(best) - 1) + " more than";
    if (ties(automatic, best)) verdict = "within noise of";
    judgement.add("auto",
                  fmt::format("{}, and takes {}: {} the best single device.", text, ms(total(automatic)), verdict),
                  wins ? std::optional(advice_for(automatic)) : std::nullopt);
}

void judge_runner_up(Judgement& judgement) {
    const Run& best = *judgement.best;
    if (&best != judgement.gpu || judgement.cpu == nullptr) return;
    const Run* rival = judgement.fastest([&](const Run& run) {
        return run.device != best.device && run.device != auto_device && !computes_on_host(run.device);
    });
    if (rival == nullptr || !ties(best, *rival)) return;
    judgement.add("noise", fmt::format("Host to host, {} is within noise of {}: {} against {}.", named(*rival),
                                       best.device, ms(total(*rival)), ms(total(best))));
}

}  // namespace pixelbench
