#include "kernels/filter/laplacian/laplacian.cl.hpp"
#include "kernels/shared/linear.hpp"
#include "kernels/shared/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/laplacian/laplacian.cpp"
#include <hwy/foreach_target.h>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {

void absolute_row(const RowCall& call) {
    for (int channel = 0; channel < call.input.channels; ++channel)
        fill_plane(call, channel, [in = call.plane(0, channel)](int x) { return hn::Abs(load(in + x)); });
}

}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench {

HWY_EXPORT(absolute_row);

Operation laplacian_operation() {
    Parameter size = size_parameter(1, 5);
    size.help = "1 takes the four nearest pixels; 3 and 5 sum second Sobel derivatives of that size.";
    return {.name = "laplacian",
            .family = "Filter",
            .help = "The Laplacian of each colour channel, as OpenCV's; absolute on integer images, and signed on f32.",
            .parameters = {size, border_parameter()},
            .level_tolerance = 0,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                constexpr std::array kernels{"0,1,0;1,-4,1;0,1,0", "2,0,2;0,-8,0;2,0,2",
                                             "2,4,4,4,2;4,0,-8,0,4;4,-8,-24,-8,4;4,0,-8,0,4;2,4,4,4,2"};
                Stage sum = dense_stage(inputs[0], parse_matrix(kernels.at(arguments.integer("size") / 2)),
                                        {.border = border_of(arguments)});
                if (inputs[0].type == PixelType::f32) return {sum};
                sum.output.type = PixelType::f32;
                return {sum,
                        {.output = inputs[0],
                         .finish = Finish::saturate,
                         .arithmetic = 1.0 * inputs[0].channels,
                         .source = laplacian_source,
                         .row = ROW_FUNCTION(absolute_row)}};
            }};
}

}  // namespace pixelbench
#endif
