#pragma once

#include "kernels/transform/matrices.hpp"

namespace pixelbench::kernels {

/// The matrix of a block this wide takes a gigabyte.
inline constexpr int largest_block = 16384;

/// C times X times C transposed, for each block X of each channel.
struct BlockTransform {
    /// C for a block of that size, row by row.
    std::function<std::vector<float>(int size)> matrix;
    /// 0 for the whole image. A partial block uses its own size.
    int block = 0;
    /// Uses C transposed in place of C.
    bool inverse = false;
    GemmVariant variant = GemmVariant::library;
};

/// Between two f32 images of one format.
void record_block_transform(Recorder& recorder, const BlockTransform& transform, const View& input, const View& output);

/// Throws UsageError if the blocks are larger than `largest_block`.
std::vector<Stage> block_transform_stages(const Format& input, const BlockTransform& transform);

}  // namespace pixelbench::kernels
