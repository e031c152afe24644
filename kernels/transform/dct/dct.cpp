#include <cmath>
#include <numbers>

#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/block_transform.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<float> dct_matrix(int size) {
    // The angles are multiples of one step, and repeat after a full turn.
    std::vector<double> cosines(4 * static_cast<std::size_t>(size));
    for (int i = 0; i < 4 * size; ++i) cosines[i] = std::cos(std::numbers::pi * i / (2 * size));
    std::vector<float> matrix;
    matrix.reserve(static_cast<std::size_t>(size) * size);
    for (int frequency = 0; frequency < size; ++frequency) {
        const double norm = std::sqrt((frequency == 0 ? 1.0 : 2.0) / size);
        for (int x = 0; x < size; ++x)
            matrix.push_back(static_cast<float>(norm * cosines[(2 * x + 1) * frequency % (4 * size)]));
    }
    return matrix;
}

}  // namespace

Operation dct_operation() {
    return {.name = "dct",
            .family = "Matrix",
            .help = "The orthonormal DCT-II of each channel, as two matrix products, in f32.",
            .parameters = {{.name = "block",
                            .kind = Kind::integer,
                            .help = "The side of a block, or 0 for the whole image; a partial block uses its own size.",
                            .default_value = 0.0,
                            .minimum = 0,
                            .maximum = largest_block,
                            .slider = {{0, 64}}},
                           {.name = "inverse",
                            .kind = Kind::boolean,
                            .help = "Goes from coefficients back to pixels.",
                            .default_value = false},
                           variant_parameter()},
            .exact = false,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                return block_transform_stages(inputs[0], {dct_matrix, arguments.integer("block"),
                                                          arguments.boolean("inverse"), variant_of(arguments)});
            }};
}

}  // namespace pixelbench::kernels
