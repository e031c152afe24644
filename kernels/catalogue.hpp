#pragma once

#include "core/graph/operation.hpp"

namespace pixelbench::kernels {

/// Every operation that pixelbench ships.
Catalogue make_catalogue();

}  // namespace pixelbench::kernels
