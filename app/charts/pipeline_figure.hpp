#pragma once

#include <optional>

#include "app/charts/figures.hpp"

namespace pixelbench::app {

/// The nodes and wires, with the devices and transfers of the fastest run; sized as render_figures() does it.
/// Absent for a pipeline too large to be read in one picture.
std::optional<Figure> pipeline_figure(const Result& result, int width, double pixel_ratio);

}  // namespace pixelbench::app
