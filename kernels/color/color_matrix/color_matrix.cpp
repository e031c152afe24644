#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/color_matrix/color_matrix.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation color_matrix_operation() {
    const Matrix sepia = parse_matrix("0.393,0.769,0.189;0.349,0.686,0.168;0.272,0.534,0.131");
    return {.name = "color_matrix",
            .family = "Colour",
            .help = "Multiplies each pixel's colour by a matrix; a grey image becomes RGB.",
            .parameters = {{.name = "matrix",
                            .kind = Kind::matrix,
                            .help = "3x3, a row for each of red, green and blue; a fourth column adds levels.",
                            .initial = sepia,
                            .minimum = 3,
                            .maximum = 4,
                            .presets = {{"identity", parse_matrix("1,0,0;0,1,0;0,0,1")},
                                        {"sepia", sepia},
                                        {"swap_red_blue", parse_matrix("0,0,1;0,1,0;1,0,0")},
                                        {"vivid",
                                         parse_matrix("1.35,-0.293,-0.057;-0.15,1.207,-0.057;-0.15,-0.293,1.443")}}}},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const Matrix& matrix = arguments.matrix("matrix");
                if (matrix.rows != 3)
                    throw UsageError(fmt::format("matrix has {} rows; it must be 3x3 or 3x4", matrix.rows));
                std::vector<float> values(12);
                for (int i = 0; i < 12; ++i)
                    values[i] = i % 4 < matrix.columns ? static_cast<float>(matrix.at(i / 4, i % 4)) : 0;
                return {{.output = inputs[0].with_channels(inputs[0].channels % 2 == 0 ? 4 : 3),
                         .arithmetic = 18,
                         .values = values,
                         .body = color_color_matrix_body}};
            }};
}

}  // namespace pixelbench::kernels
