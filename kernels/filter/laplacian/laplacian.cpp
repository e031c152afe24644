#include <algorithm>

#include "kernels/filter/laplacian/laplacian.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/laplacian/laplacian.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

void laplacian_row(const RowCall& call, const Matrix& kernel) {
    const bool is_signed = call.input.type == PixelType::f32;
    for (int channel = 0; channel < call.input.color_channels(); ++channel) {
        std::array<std::pair<const float*, float>, 25> taps;
        int count = 0;
        for (int i = 0; i < std::ssize(kernel.cells); ++i) {
            if (kernel.cells[i] != 0)
                taps[count++] = {call.plane(i / kernel.columns, channel) + i % kernel.columns - kernel.columns / 2,
                                 kernel.cells[i]};
        }
        fill_plane(call, channel, [&taps, count, is_signed](int x) {
            Floats sum = hn::Zero(floats);
            for (int tap = 0; tap < count; ++tap) sum = fused(load(taps[tap].first + x), splat(taps[tap].second), sum);
            return is_signed ? sum : hn::Abs(sum);
        });
    }
    pass_alpha(call);
}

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

HWY_EXPORT(laplacian_row);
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
                constexpr std::array kernels{"0,1,0;1,-4,1;0,1,0", "2,0,2;0,-8,0;2,0,2",
                                             "2,4,4,4,2;4,0,-8,0,4;4,-8,-24,-8,4;4,0,-8,0,4;2,4,4,4,2"};
                std::string cells = kernels.at(arguments.integer("size") / 2);
                const Matrix kernel = parse_matrix(cells);
                std::ranges::replace(cells, ';', ',');
                Stage stage{
                    .shape = Shape::window,
                    .output = inputs[0],
                    .radius_x = kernel.columns / 2,
                    .radius_y = kernel.rows / 2,
                    .border = border_of(arguments),
                    .finish = Finish::saturate,
                    .arithmetic = 2.0 * (kernel.rows * kernel.columns - 4) * inputs[0].color_channels(),
                    .source = filter_laplacian_source,
                    .defines = {{"WEIGHTS", cells}},
                    .row = [kernel](const RowCall& call) { HWY_DYNAMIC_DISPATCH(laplacian_row)(call, kernel); }};
                if (arguments.integer("size") == 1 && inputs[0].type == PixelType::u8 && !inputs[0].has_alpha())
                    stage.use_packed(ROW_FUNCTION(laplacian_bytes));
                return {stage};
            }};
}

}  // namespace pixelbench::kernels
#endif
