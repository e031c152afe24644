#pragma once

#include <optional>
#include <string>

#include "app/window/editor/workbench.hpp"

class QWidget;

namespace pixelbench::app {

struct BenchSettings {
    BenchOptions options;
    /// 0 for every core.
    int threads = 0;

    /// So that the next benchmark measures these settings too.
    void include(const Advice& settings, const Machine& machine);
};

/// Asks for all that `pixelbench bench` takes. Absent if the user cancels.
std::optional<BenchSettings> ask_bench_settings(QWidget* parent, const Machine& machine, const BenchSettings& current);

/// Shows each preset with what it makes of the sample photo. Absent if the user cancels.
std::optional<std::string> ask_preset(QWidget* parent, Workbench& workbench);

}  // namespace pixelbench::app
