#pragma once

#include <cstddef>

#include "core/place/survey.hpp"

// What `--device auto` means.

namespace pixelbench {

/// What the choice is for.
struct Demand {
    /// The images of this kind that are to be run; start-up, allocation and staging count against them.
    /// 0 to count the warm time alone, as a benchmark reports it.
    std::size_t images = 0;
    /// False to keep the configuration's transfer mode.
    bool choose_transfer = true;
    /// Whether to try OpenCL devices that are really the CPU. They compile for seconds, and seldom win.
    bool emulated_devices = false;
};

/// Fills in the placement and transfer mode of a configuration whose device is `auto`, and returns any other as it is.
/// It measures unless the costs are cached, or the work is too small to repay that; small work wakes no GPU.
/// Throws NodeError, Error or Cancelled.
Configuration place(Engine& engine, const Workload& workload, Configuration configuration, const Demand& demand,
                    const Progress& progress = {});

/// The same as an executor's Settler. The configuration's `auto_transfer` says whether to choose the transfer mode.
Configuration place_items(Engine& engine, const Workload& workload, const Configuration& configuration,
                          std::size_t items, const Progress& progress);

}  // namespace pixelbench
