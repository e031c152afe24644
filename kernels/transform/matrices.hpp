#pragma once

#include "core/device/recorder.hpp"
#include "core/graph/operation.hpp"

namespace pixelbench::kernels {

enum class GemmVariant { library, tiled, naive };

Parameter variant_parameter();
GemmVariant variant_of(const Arguments& arguments);

/// Where the library cannot be used, `tiled` runs and a warning says so.
void record_gemm(Recorder& recorder, const Gemm& gemm, GemmVariant variant);

/// The channels of an f32 image as a batch of matrices: the image itself if it has one channel, else scratch memory.
MatrixBatch planes_for(Recorder& recorder, const View& image);
/// Fill such planes from the image, and the image from them.
MatrixBatch split_planes(Recorder& recorder, const View& image);
void merge_planes(Recorder& recorder, const MatrixBatch& planes, const View& image);

/// The stages of a matrix operation: integer inputs are converted as `convert` does, and `whole` takes them all as f32.
std::vector<Stage> on_floats(const std::vector<Format>& inputs, Stage whole);

}  // namespace pixelbench::kernels
