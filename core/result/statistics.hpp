#pragma once

#include <vector>

namespace pixelbench {

struct Stats {
    double min = 0;
    double median = 0;
    double mean = 0;
    double max = 0;
    double stdev = 0;
    /// In the order in which they were taken.
    std::vector<double> samples;
};

Stats summarise(std::vector<double> samples);

/// The value below which `share` (0 to 1) of the samples lie, interpolated; 0 if there are none.
double quantile(std::vector<double> samples, double share);

/// Half the width of the median's 95% confidence interval, from order statistics, in the samples' unit.
double median_uncertainty(const std::vector<double>& samples);

}  // namespace pixelbench
