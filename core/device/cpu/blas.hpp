#pragma once

namespace pixelbench {

/// OpenBLAS takes a processor newer than itself for a Pentium 4, and multiplies at a third of the speed. This gives it
/// the kernels for the processor's instructions, unless OPENBLAS_CORETYPE names some. Call it before threads are
/// started.
void fit_blas_to_processor();

}  // namespace pixelbench
