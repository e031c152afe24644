#include <algorithm>
#include <opencv2/core.hpp>

#include "core/device/cpu/parallel.hpp"
#include "core/image/image.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/low_rank/low_rank.cl.hpp"
#include "kernels/transform/matrices.hpp"

namespace pixelbench::kernels {
namespace {

/// For each channel, the same vectors as rows and as columns, since a product takes no transposed matrix.
struct Basis {
    Basis(Recorder& recorder, int count, int of_length) : rank(count), length(of_length) {
        const std::int64_t cells = std::int64_t{rank} * length;
        const std::size_t bytes = cells * recorder.output.format.channels * sizeof(float);
        rows = {recorder.scratch(bytes), 0, length, cells};
        columns = {recorder.scratch(bytes), 0, rank, cells};
    }

    int rank;
    int length;
    MatrixBatch rows;
    MatrixBatch columns;
};

/// A vector that the second round shrinks by half again lay in the span of those before it, and becomes zero.
void orthonormalize(const Basis& basis, int channel, bool from_columns) {
    cv::Mat rows(basis.rank, basis.length, CV_32F, basis.rows.host(channel));
    cv::Mat columns(basis.length, basis.rank, CV_32F, basis.columns.host(channel));
    if (from_columns) cv::transpose(columns, rows);
    for (int j = 0; j < basis.rank; ++j) {
        cv::Mat vector = rows.row(j);
        std::array<double, 2> squares{};
        for (double& square : squares) {
            for (int k = 0; k < j; ++k) cv::scaleAdd(rows.row(k), -vector.dot(rows.row(k)), vector, vector);
            square = vector.dot(vector);
        }
        vector *= squares[1] > std::max(0.25 * squares[0], 1e-30) ? 1 / std::sqrt(squares[1]) : 0;
    }
    cv::transpose(rows, columns);
}

void record_orthonormalize(Recorder& recorder, const Basis& basis, bool from_columns) {
    const int channels = recorder.output.format.channels;
    if (recorder.on_gpu()) {
        launch_on(recorder, {{transform_low_rank_source}}, "orthonormalize", channels, {},
                  {basis.rows.buffer, basis.columns.buffer, basis.rank, basis.length, from_columns ? 1 : 0});
        return;
    }
    recorder.call([=] {
        parallel_ranges(channels, 1, [&](int begin, int end) {
            for (int channel = begin; channel < end; ++channel) orthonormalize(basis, channel, from_columns);
        });
    });
}

/// Seeded noise around zero, so that every run and device starts from the same subspace.
std::vector<float> first_guess(int rank, int length) {
    const Image noise = noise_image({length, rank, 1, PixelType::f32});
    std::vector<float> cells;
    for (int y = 0; y < rank; ++y) cells.insert(cells.end(), noise.row<float>(y), noise.row<float>(y) + length);
    for (float& cell : cells) cell -= 0.5F;
    return cells;
}

void record_low_rank(Recorder& recorder, int rank, int iterations, GemmVariant variant) {
    const int width = recorder.output.format.width;
    const int height = recorder.output.format.height;
    const int channels = recorder.output.format.channels;
    const MatrixBatch image = split_planes(recorder, recorder.inputs[0]);
    const Basis left(recorder, rank, height);
    const Basis right(recorder, rank, width);
    const auto make_guess = [rank, height] { return first_guess(rank, height); };
    const MatrixBatch guess{recorder.constant(static_cast<std::size_t>(rank) * height, make_guess), 0, height, 0};
    for (int round = 0; round <= iterations; ++round) {
        if (round > 0) record_orthonormalize(recorder, left, true);
        record_gemm(recorder, {rank, width, height, channels, round == 0 ? guess : left.rows, image, right.rows},
                    variant);
        record_orthonormalize(recorder, right, false);
        record_gemm(recorder, {height, rank, width, channels, image, right.columns, left.columns}, variant);
    }
    const MatrixBatch result = channels == 1 ? planes_for(recorder, recorder.output) : image;
    record_gemm(recorder, {height, width, rank, channels, left.columns, right.rows, result}, variant);
    merge_planes(recorder, result, recorder.output);
}

}  // namespace

Operation low_rank_operation() {
    return {.name = "low_rank",
            .family = "Matrix",
            .help = "Approximates each channel by a matrix of low rank, found by subspace iteration, in f32.",
            .parameters = {{.name = "rank",
                            .kind = Kind::integer,
                            .help = "The number of row and column pairs that are summed.",
                            .default_value = 16.0,
                            .minimum = 1,
                            .maximum = 512,
                            .slider = {{1, 128}}},
                           {.name = "iterations",
                            .kind = Kind::integer,
                            .help = "More come closer to the truncated SVD.",
                            .default_value = 2.0,
                            .minimum = 0,
                            .maximum = 50,
                            .slider = {{0, 10}}},
                           variant_parameter()},
            .exact = false,
            .float_tolerance = 1e-3,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                const int rank = std::min({arguments.integer("rank"), inputs[0].width, inputs[0].height});
                const int iterations = arguments.integer("iterations");
                return on_floats(inputs, {.shape = Shape::whole,
                                          .output = inputs[0].with(PixelType::f32),
                                          .arithmetic = 2.0 * rank * (2 * iterations + 3) * inputs[0].channels,
                                          .record = [=, variant = variant_of(arguments)](Recorder& recorder) {
                                              record_low_rank(recorder, rank, iterations, variant);
                                          }});
            }};
}

}  // namespace pixelbench::kernels
