#pragma once

#include "core/device/command.hpp"

namespace pixelbench::kernels {

/// Our own matrix products on the CPU's threads: in cache-sized blocks and vector registers, and as three plain loops.
void tiled_gemm(const Gemm& gemm);
void naive_gemm(const Gemm& gemm);

}  // namespace pixelbench::kernels
