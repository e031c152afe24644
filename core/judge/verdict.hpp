#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/result/result.hpp"

namespace pixelbench {

inline constexpr const char* verdict_kind = "verdict";

/// Whether the GPU is worth it between one pair of ends.
struct Verdict {
    enum class Answer {
        yes,
        /// It is faster, but the user's folder is done before its start-up is repaid.
        not_yet,
        tie,
        no,
        /// One of the two was not measured.
        open,
    };

    Route route;
    /// The fastest runs on the CPU and on any device with memory of its own. One of them may be null.
    const Run* cpu = nullptr;
    const Run* gpu = nullptr;
    Answer answer = Answer::open;
    /// Where the GPU is faster: the number of items from which it is so with start-up.
    double from_items = 0;

    /// The run that a user should take.
    [[nodiscard]] const Run& choice() const { return answer == Answer::yes || cpu == nullptr ? *gpu : *cpu; }
    /// The CPU's time over the GPU's; both must be there.
    [[nodiscard]] double speedup() const;
};

/// None if neither was measured between those ends.
std::optional<Verdict> verdict_between(const Result& result, const Route& route);
/// For the Result's ends, in their order.
std::vector<Verdict> verdicts_of(const Result& result);

/// The answer with its ratio, in one sentence; then the figures, the reason, and from how many items it holds.
std::string describe(const Result& result, const Verdict& verdict);

}  // namespace pixelbench
