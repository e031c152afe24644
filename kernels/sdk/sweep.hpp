#pragma once

#include "kernels/sdk/launches.hpp"

namespace pixelbench::kernels {

/// Kernels over one image that are written with FOR_EACH_QUAD of sweep.cl.
struct QuadSweep {
    QuadSweep(const Recorder& recorder, std::string_view source, const Defines& defines = {});

    /// A work-group for each patch.
    int patches = 0;
    /// For a kernel whose work-groups each end with atomic operations: just enough of them to fill a large GPU.
    int few_groups = 0;
    ImageKernel kernel;
};

}  // namespace pixelbench::kernels
