#pragma once

#include <optional>

#include "app/charts/chart_data.hpp"

// The charts that are curves rather than bars. Each is absent where the Result lacks its figures.

namespace pixelbench::app {

/// Time over a sweep's axis, a curve for each device, with the break-even points.
std::optional<ChartData> sweep_chart(const Result& result);

/// The rate of bare copies over their size.
std::optional<ChartData> transfers_chart(const Ceilings& ceilings);

}  // namespace pixelbench::app
