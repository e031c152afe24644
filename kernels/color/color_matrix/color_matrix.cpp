#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/color_matrix/color_matrix.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/color_matrix/color_matrix.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void color_matrix_row(const RowCall& call) {
    const int step = call.input.color_channels() == 3 ? 1 : 0;
    for (int channel = 0; channel < 3; ++channel) {
        const float* row = &call.stage->values[4 * static_cast<std::size_t>(channel)];
        const std::array weights{splat(row[0]), splat(row[1]), splat(row[2]), splat(row[3])};
        fill_plane(call, channel,
                   [weights, r = call.plane(0, 0), g = call.plane(0, step), b = call.plane(0, 2 * step)](int x) {
                       return fused(load(b + x), weights[2],
                                    fused(load(g + x), weights[1], fused(load(r + x), weights[0], weights[3])));
                   });
    }
    pass_alpha(call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(color_matrix_row);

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
                return {{.output = inputs[0].with_channels(inputs[0].has_alpha() ? 4 : 3),
                         .arithmetic = 18,
                         .values = values,
                         .source = color_color_matrix_source,
                         .row = ROW_FUNCTION(color_matrix_row)}};
            }};
}

}  // namespace pixelbench::kernels
#endif
