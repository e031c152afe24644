#include "core/result/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pixelbench {

Stats summarise(std::vector<double> samples) {
    Stats stats;
    if (samples.empty()) return stats;
    const auto count = static_cast<double>(samples.size());
    stats.min = std::ranges::min(samples);
    stats.max = std::ranges::max(samples);
    stats.median = quantile(samples, 0.5);
    stats.mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double sample : samples) squares += (sample - stats.mean) * (sample - stats.mean);
    stats.stdev = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
    stats.samples = std::move(samples);
    return stats;
}

double quantile(std::vector<double> samples, double share) {
    if (samples.empty()) return 0;
    std::ranges::sort(samples);
    const double position = std::clamp(share, 0.0, 1.0) * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)], position - std::floor(position));
}

double median_uncertainty(const std::vector<double>& samples) {
    if (samples.empty()) return 0;
    // The median's rank is binomial: 1.96 standard deviations of it, as a share of the samples.
    const double reach = 0.98 / std::sqrt(static_cast<double>(samples.size()));
    return (quantile(samples, 0.5 + reach) - quantile(samples, 0.5 - reach)) / 2;
}

}  // namespace pixelbench
