#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "kernels/geometry/warping.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// The inverse but for a factor, which does not matter to a homography.
Homography adjugate(const Homography& m) {
    const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
    Homography result{};
    for (int i = 0; i < 9; ++i) {
        const int row = i % 3;
        const int column = i / 3;
        result[i] =
            at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
    }
    return result;
}

Homography homography_of(const Matrix& matrix) {
    Homography given{0, 0, 0, 0, 0, 0, 0, 0, 1};
    std::ranges::copy(matrix.cells, given.begin());
    return given;
}

std::vector<Stage> lower_warp(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Matrix& matrix = arguments.matrix("matrix");
    if (matrix.columns != 3)
        throw UsageError(fmt::format("matrix has {} columns; it must be 2x3 or 3x3", matrix.columns));
    const Homography given = homography_of(matrix);
    const Homography inverse = adjugate(given);
    const std::array terms{given[0] * inverse[0], given[1] * inverse[3], given[2] * inverse[6]};
    if (std::abs(terms[0] + terms[1] + terms[2]) <=
        1e-14 * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]))) {
        throw UsageError("the matrix has no inverse: it flattens the image to a line or a point");
    }
    Format output = inputs[0];
    if (arguments.integer("width") > 0) output.width = arguments.integer("width");
    if (arguments.integer("height") > 0) output.height = arguments.integer("height");
    return {warp_stage(inputs[0], output, arguments.boolean("inverse") ? given : inverse, arguments)};
}

PixelSteps warp_steps(const Arguments& arguments, const Format& /*input*/, const Format& /*result*/) {
    const Homography given = homography_of(arguments.matrix("matrix"));
    const Homography back = arguments.boolean("inverse") ? given : adjugate(given);
    if (back[6] != 0 || back[7] != 0) return {};
    return {back[0] / back[8], back[3] / back[8], back[1] / back[8], back[4] / back[8]};
}

}  // namespace

Operation warp_operation() {
    return {.name = "warp",
            .family = "Geometry",
            .help = "An affine or perspective map, as OpenCV's warpAffine and warpPerspective.",
            .parameters = warp_parameters({{.name = "matrix",
                                            .kind = Kind::matrix,
                                            .help = "2x3 or 3x3; it takes (x, y, 1) of the input to the output.",
                                            .initial = parse_matrix("1,0.2,0;0,1,0"),
                                            .minimum = 2,
                                            .maximum = 3},
                                           {.name = "inverse",
                                            .kind = Kind::boolean,
                                            .help = "The matrix takes the output to the input instead.",
                                            .default_value = false},
                                           pixels_parameter("width", "The output's width; 0 for the input's."),
                                           pixels_parameter("height", "The output's height; 0 for the input's.")}),
            .float_tolerance = warp_float_tolerance,
            .lower = lower_warp,
            .steps = warp_steps};
}

}  // namespace pixelbench::kernels
