#pragma once

#include <vector>

namespace pixelbench::kernels {

/// One row of the kernel, summing to one. A size or a sigma of 0 is derived from the other.
std::vector<double> gaussian_weights(int size, double sigma);

}  // namespace pixelbench::kernels
