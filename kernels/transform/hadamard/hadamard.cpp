#include <bit>
#include <cmath>

#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/block_transform.hpp"

namespace pixelbench::kernels {
namespace {

/// Sylvester's matrices along the diagonal, one for each bit of `size`, the largest first.
std::vector<float> hadamard_matrix(int size) {
    const std::size_t side = size;
    std::vector<float> matrix(side * side);
    for (std::size_t start = 0, part = 0; start < side; start += part) {
        part = std::bit_floor(side - start);
        const auto cell = static_cast<float>(1 / std::sqrt(static_cast<double>(part)));
        for (std::size_t y = 0; y < part; ++y) {
            for (std::size_t x = 0; x < part; ++x)
                matrix[(start + y) * side + start + x] = std::popcount(x & y) % 2 == 0 ? cell : -cell;
        }
    }
    return matrix;
}

}  // namespace

Operation hadamard_operation() {
    return {.name = "hadamard",
            .family = "Matrix",
            .help = "The orthonormal Walsh-Hadamard transform of each channel, in f32; it is its own inverse.",
            .parameters = {{.name = "block",
                            .kind = Kind::integer,
                            .help = "The side of a block, or 0 for the whole image; a side is split into powers of "
                                    "two, 13 into 8, 4 and 1.",
                            .default_value = 8.0,
                            .minimum = 0,
                            .maximum = largest_block,
                            .slider = {{0, 64}}},
                           variant_parameter()},
            .exact = false,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                return block_transform_stages(
                    inputs[0], {hadamard_matrix, arguments.integer("block"), false, variant_of(arguments)});
            }};
}

}  // namespace pixelbench::kernels
