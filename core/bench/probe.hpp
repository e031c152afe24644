#pragma once

#include <string>
#include <vector>

#include "core/execute/engine.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

/// Measures all ceilings of the named devices, or of every device if none is named. Takes a few seconds a device.
Result probe(Engine& engine, const std::vector<std::string>& devices, const Progress& progress = {});

}  // namespace pixelbench
