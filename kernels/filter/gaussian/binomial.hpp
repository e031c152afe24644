#pragma once

#include "core/device/cpu/row_call.hpp"

namespace pixelbench::kernels {

/// The kernels 1 2 1 and 1 4 6 4 1 on packed 8-bit rows without alpha. Their sums are exact in 16 bits, as in floats.
void binomial_row(const RowCall& call);

}  // namespace pixelbench::kernels
