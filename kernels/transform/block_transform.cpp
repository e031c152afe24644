#include "kernels/transform/block_transform.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace pixelbench::kernels {
namespace {

/// Blocks of one size that follow each other along a side.
struct BlockRun {
    int start = 0;
    int size = 0;
    int count = 0;
};

/// The whole blocks, and the partial one if there is one.
std::vector<BlockRun> block_runs(int length, int block) {
    const int size = block == 0 ? length : std::min(block, length);
    std::vector<BlockRun> runs{{0, size, length / size}};
    if (length % size != 0) runs.push_back({length - length % size, length % size, 1});
    return runs;
}

MatrixBatch matrix_on_device(Recorder& recorder, const BlockTransform& transform, int size, bool transposed) {
    const std::size_t side = size;
    const auto make = [=] {
        std::vector<float> cells = transform.matrix(size);
        for (std::size_t y = 0; transposed != transform.inverse && y < side; ++y) {
            for (std::size_t x = 0; x < y; ++x) std::swap(cells[y * side + x], cells[x * side + y]);
        }
        return cells;
    };
    return {recorder.constant(side * side, make), 0, size, 0};
}

}  // namespace

void record_block_transform(Recorder& recorder, const BlockTransform& transform, const View& input,
                            const View& output) {
    const Format& format = output.format;
    const MatrixBatch from = split_planes(recorder, input);
    const Buffer* between = recorder.scratch(from.batch_stride * format.channels * sizeof(float));
    const MatrixBatch to = format.channels == 1 ? planes_for(recorder, output) : from;
    const std::int64_t stride = from.row_stride;

    // Along the rows, the planes are one tall matrix, and each column of blocks is one product.
    for (const auto [start, size, count] : block_runs(format.width, transform.block)) {
        record_gemm(recorder,
                    {format.height * format.channels,
                     size,
                     size,
                     count,
                     {from.buffer, start, stride, size},
                     matrix_on_device(recorder, transform, size, true),
                     {between, start, stride, size}},
                    transform.variant);
    }
    for (const auto [start, size, count] : block_runs(format.height, transform.block)) {
        const MatrixBatch matrix = matrix_on_device(recorder, transform, size, false);
        for (int channel = 0; channel < format.channels; ++channel) {
            const std::int64_t offset = channel * from.batch_stride + start * stride;
            record_gemm(recorder,
                        {size,
                         format.width,
                         size,
                         count,
                         matrix,
                         {between, offset, stride, size * stride},
                         {to.buffer, offset, stride, size * stride}},
                        transform.variant);
        }
    }
    merge_planes(recorder, to, output);
}

std::vector<Stage> block_transform_stages(const Format& input, const BlockTransform& transform) {
    const int width = block_runs(input.width, transform.block).front().size;
    const int height = block_runs(input.height, transform.block).front().size;
    if (std::max(width, height) > largest_block) {
        throw UsageError(fmt::format(
            "a transform of the whole image takes at most {} pixels a side, and this is {}; give a block size",
            largest_block, describe(input)));
    }
    return on_floats({input}, {.shape = Shape::whole,
                               .output = input.with(PixelType::f32),
                               .arithmetic = 2.0 * (width + height) * input.channels,
                               .record = [transform](Recorder& recorder) {
                                   record_block_transform(recorder, transform, recorder.inputs[0], recorder.output);
                               }});
}

}  // namespace pixelbench::kernels
