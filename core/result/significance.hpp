#pragma once

#include <optional>
#include <vector>

#include "core/result/statistics.hpp"

namespace pixelbench {

inline constexpr double significance_level = 0.05;

/// The two-sided p of the Mann-Whitney U test: exact for up to 25 samples a side without ties, and otherwise by the
/// normal approximation, corrected for ties and continuity. Absent if there are so few samples that no order of them
/// could be significant.
std::optional<double> mann_whitney(const std::vector<double>& first, const std::vector<double>& second);

/// Whether the samples could well come from one source, or the medians are within 1%, by which one benchmark differs
/// from the next. With too few samples for the test: whether their ranges overlap.
bool within_noise(const Stats& first, const Stats& second);

}  // namespace pixelbench
