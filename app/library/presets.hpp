#pragma once

#include <string>
#include <vector>

#include "core/graph/pipeline.hpp"

namespace pixelbench::library {

/// The pipelines in resources/presets, in alphabetical order.
std::vector<std::string> preset_names();

/// Throws UsageError, suggesting the nearest name.
Pipeline load_preset(const std::string& name);

}  // namespace pixelbench::library
