#pragma once

#include "core/graph/operation.hpp"

namespace pixelbench {

/// Every operation that pixelbench ships.
Catalogue make_catalogue();

}  // namespace pixelbench
