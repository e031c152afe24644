#pragma once

#include <optional>

#include "app/window/editor/workbench.hpp"
#include "core/bench/sweep.hpp"

class QWidget;

namespace pixelbench::app {

/// Asks what to vary: the image's size, or a parameter of the document's pipeline. Absent if the user cancels.
std::optional<SweepAxis> ask_sweep_axis(QWidget* parent, Workbench& workbench);

}  // namespace pixelbench::app
