#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/result/result.hpp"

// What the rules behind findings_of() share. Each rule adds its findings, or none where the Result lacks its figures.

namespace pixelbench {

class Judgement {
public:
    explicit Judgement(const Result& judged);

    /// Among the runs that took some time; null if none is eligible.
    [[nodiscard]] const Run* fastest(const std::function<bool(const Run&)>& eligible) const;
    void add(const char* kind, std::string text, std::optional<Advice> advice = {});

    const Result& result;
    /// The fastest runs, each of which may be null: on the CPU, on any other device, and by `auto`.
    const Run* cpu;
    const Run* gpu;
    const Run* automatic;
    /// The faster of the first two, or else the third.
    const Run* best;
    std::vector<Finding> findings;
};

/// These need a best run, but for the first.
void judge_break_even(Judgement& judgement);
void judge_winner(Judgement& judgement);
void judge_auto(Judgement& judgement);
void judge_bounds(Judgement& judgement);
void judge_one_file(Judgement& judgement);
void judge_codec(Judgement& judgement);
void judge_payback(Judgement& judgement);
void judge_costliest(Judgement& judgement);
void judge_gains(Judgement& judgement);
void judge_runner_up(Judgement& judgement);

namespace wording {

inline double total(const Run& run) {
    return run.total_ms.median;
}

/// "3.37 ms", "1.31 times", "97%" or "1.4%", and "cuda:0 (fused, pinned)".
std::string ms(double milliseconds);
std::string times(double longer_ms, double shorter_ms);
std::string percent(double share);
std::string named(const Run& run);

}  // namespace wording
}  // namespace pixelbench
