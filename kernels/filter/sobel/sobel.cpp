#include "kernels/filter/sobel/sobel.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/sobel/sobel.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// |gx| + |gy| on 8-bit rows without alpha.
void sobel_bytes(const RowCall& call) {
    const int step = call.input.channels;
    const int count = call.count * step;
    const std::byte* top = call.rows[0];
    const std::byte* middle = call.rows[1];
    const std::byte* bottom = call.rows[2];
    std::byte* out = call.output;
    for (int i = 0; i < count; i += short_lanes) {
        // The sum of the magnitudes is the larger of |gx + gy| and |gx - gy|, in which two corners cancel.
        const Shorts across = load_bytes(middle + i + step) - load_bytes(middle + i - step);
        const Shorts down = load_bytes(bottom + i) - load_bytes(top + i);
        const Shorts falling = load_bytes(bottom + i + step) - load_bytes(top + i - step);
        const Shorts rising = load_bytes(top + i + step) - load_bytes(bottom + i - step);
        const Shorts half = hn::Max(hn::Abs(across + down + falling), hn::Abs(across - down + rising));
        store_bytes(half + half, out + i);
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(sobel_bytes);

Operation sobel_operation() {
    return {.name = "sobel",
            .family = "Filter",
            .help = "The 3x3 Sobel gradient of each colour channel.",
            .parameters = {choice_parameter("output", "x and y are absolute on integer images, and signed on f32.",
                                            {"magnitude", "x", "y"}),
                           choice_parameter("norm", "The magnitude as |gx| + |gy|, or as the root of their squares.",
                                            {"l1", "l2"}),
                           border_parameter()},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                int result = arguments.text("norm") == "l1" ? 0 : 1;
                if (arguments.text("output") != "magnitude") result = arguments.text("output") == "x" ? 2 : 3;
                Stage stage{.shape = Shape::window,
                            .output = inputs[0],
                            .radius_x = 1,
                            .radius_y = 1,
                            .border = border_of(arguments),
                            .finish = result == 1 ? Finish::round_and_saturate : Finish::saturate,
                            .arithmetic = 13.0 * inputs[0].color_channels(),
                            .body = filter_sobel_body,
                            .variant = result};
                if (result == 0 && inputs[0].type == PixelType::u8 && !inputs[0].has_alpha())
                    stage.use_packed(ROW_FUNCTION(sobel_bytes));
                return {stage};
            }};
}

}  // namespace pixelbench::kernels
#endif
