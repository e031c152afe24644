#pragma once

#include "core/execute/engine.hpp"

namespace pixelbench::library {

/// Every operation, on every back end. Cheap: drivers load when a device is first asked for.
Engine make_engine();

}  // namespace pixelbench::library
