#pragma once

#include "kernels/sdk/launches.hpp"

namespace pixelbench::kernels {

/// Kernels over the first input, or over the rows that a reduction is to add, that are written with FOR_EACH_QUAD of
/// sweep.cl.
struct QuadSweep {
    QuadSweep(const Recorder& recorder, std::string_view source, const Defines& defines = {});

    /// The kernel takes SWEEP_PARAMETERS for `image`, which has the input's format, and then `arguments`.
    void launch(Recorder& recorder, const std::string& entry, int groups, const View& image,
                std::vector<KernelArgument> arguments) const;

    /// A work-group for each patch.
    int patches = 0;
    /// For a kernel whose work-groups each end with atomic operations: just enough of them to fill a large GPU.
    int few_groups = 0;
    ImageKernel kernel;
};

}  // namespace pixelbench::kernels
