#pragma once

#include "core/device/cpu/row_call.hpp"

namespace pixelbench {

/// Row functions from a packed row to planes and back. Planes that are packed already hold whole levels.
void unpack_row(const RowCall& call);
void pack_row(const RowCall& call);

}  // namespace pixelbench
