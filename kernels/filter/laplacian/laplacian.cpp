#include <algorithm>

#include "kernels/filter/laplacian/laplacian.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/laplacian/laplacian.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// Size 1 on 8-bit rows without alpha.
void laplacian_bytes(const RowCall& call) {
    const int step = call.input.channels;
    const std::array rows{call.rows[0], call.rows[1], call.rows[2]};
    std::byte* out = call.output;
    for (int i = 0, count = call.count * step; i < count; i += short_lanes) {
        const Shorts around = load_bytes(rows[0] + i) + load_bytes(rows[1] + i - step) +
                              load_bytes(rows[1] + i + step) + load_bytes(rows[2] + i);
        store_bytes(hn::Abs(around - hn::ShiftLeft<2>(load_bytes(rows[1] + i))), out + i);
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(laplacian_bytes);

Operation laplacian_operation() {
    Parameter size = size_parameter(1, 5);
    size.help = "1 takes the four nearest pixels; 3 and 5 sum second Sobel derivatives of that size.";
    return {.name = "laplacian",
            .family = "Filter",
            .help = "The Laplacian of each colour channel, as OpenCV's; absolute on integer images, and signed on f32.",
            .parameters = {size, border_parameter()},
            .level_tolerance = 0,
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const int variant = arguments.integer("size") / 2;
                Stage stage{.shape = Shape::window,
                            .output = inputs[0],
                            .radius_x = std::max(variant, 1),
                            .radius_y = std::max(variant, 1),
                            .border = border_of(arguments),
                            .finish = Finish::saturate,
                            .arithmetic = 2.0 * (variant == 2 ? 21 : 5) * inputs[0].color_channels(),
                            .body = filter_laplacian_body,
                            .variant = variant};
                if (arguments.integer("size") == 1 && inputs[0].type == PixelType::u8 && !inputs[0].has_alpha())
                    stage.use_packed(ROW_FUNCTION(laplacian_bytes));
                return {stage};
            }};
}

}  // namespace pixelbench::kernels
#endif
