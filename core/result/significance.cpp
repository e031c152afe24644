#include "core/result/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pixelbench {
namespace {

constexpr std::size_t most_for_exact = 25;

/// The chance that U is at most `u`. The counts of orders by U are the coefficients of a Gaussian binomial.
double exact_tail(std::size_t m, std::size_t n, std::size_t u) {
    std::vector<double> orders(m * n + 1);
    orders[0] = 1;
    for (std::size_t i = 1; i <= m; ++i) {
        for (std::size_t k = m * n; k >= n + i; --k) orders[k] -= orders[k - n - i];
        for (std::size_t k = i; k <= m * n; ++k) orders[k] += orders[k - i];
    }
    const auto end = orders.begin() + static_cast<std::ptrdiff_t>(u) + 1;
    return std::accumulate(orders.begin(), end, 0.0) / std::accumulate(orders.begin(), orders.end(), 0.0);
}

}  // namespace

std::optional<double> mann_whitney(const std::vector<double>& first, const std::vector<double>& second) {
    const auto m = static_cast<double>(first.size());
    const auto n = static_cast<double>(second.size());
    const double least_p = 2 * std::exp(std::lgamma(m + 1) + std::lgamma(n + 1) - std::lgamma(m + n + 1));
    if (least_p >= significance_level) return std::nullopt;

    std::vector<double> all = first;
    all.insert(all.end(), second.begin(), second.end());
    std::ranges::sort(all);
    double u = -m * (m + 1) / 2;
    for (const double sample : first) {
        const auto equal = std::ranges::equal_range(all, sample);
        u += static_cast<double>(equal.begin() - all.begin()) + static_cast<double>(equal.size() + 1) / 2;
    }
    u = std::min(u, m * n - u);
    double ties = 0;
    for (auto run = all.begin(); run != all.end();) {
        const auto end = std::upper_bound(run, all.end(), *run);
        ties += std::pow(end - run, 3) - static_cast<double>(end - run);
        run = end;
    }
    if (ties == 0 && std::max(first.size(), second.size()) <= most_for_exact) {
        return std::min(1.0, 2 * exact_tail(first.size(), second.size(), static_cast<std::size_t>(u)));
    }
    const double variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
    if (variance <= 0) return 1.0;
    return std::erfc(std::max(0.0, m * n / 2 - u - 0.5) / std::sqrt(2 * variance));
}

bool within_noise(const Stats& first, const Stats& second) {
    if (std::abs(first.median - second.median) <= 0.01 * std::min(first.median, second.median)) return true;
    if (const auto p = mann_whitney(first.samples, second.samples)) return *p >= significance_level;
    return first.min <= second.max && second.min <= first.max;
}

}  // namespace pixelbench
