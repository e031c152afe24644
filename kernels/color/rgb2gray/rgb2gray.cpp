#include "kernels/color/conversion.hpp"
#include "kernels/color/rgb2gray/rgb2gray.cl.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/rgb2gray/rgb2gray.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// The weighted sum as a function of red, green and blue.
HWY_INLINE auto gray_function(const RowCall& call) {
    const std::vector<float>& values = call.stage->values;
    return [weights = std::array{splat(values[0]), splat(values[1]), splat(values[2]), splat(values[3])}](
               Floats red, Floats green, Floats blue) {
        return fused(blue, weights[2], fused(green, weights[1], red * weights[0])) * weights[3];
    };
}

void rgb2gray_row(const RowCall& call) {
    fill_plane(call, 0,
               [gray = gray_function(call), r = call.plane(0, 0), g = call.plane(0, 1), b = call.plane(0, 2)](int x) {
                   return gray(load(r + x), load(g + x), load(b + x));
               });
    pass_alpha(call);
}

void rgb2gray_bytes(const RowCall& call) {
    const auto gray = gray_function(call);
    const hn::Rebind<std::uint8_t, FloatTag> tag;
    const std::byte* from = call.rows[0];
    auto* to = reinterpret_cast<std::uint8_t*>(call.output);
    for (const std::uint8_t* end = to + call.count; to < end; to += lanes, from += 3 * lanes) {
        fetch_ahead(from);
        fetch_ahead(to);
        const auto [red, green, blue] = load_rgb_bytes(from);
        hn::StoreU(to_levels(tag, hn::Floor(gray(red, green, blue) + splat(0.5F))), tag, to);
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(rgb2gray_row);
HWY_EXPORT(rgb2gray_bytes);

Operation rgb2gray_operation() {
    return {.name = "rgb2gray",
            .family = "Colour",
            .help = "The weighted sum of red, green and blue; grey passes through.",
            .parameters = {choice_parameter("weights", "bt601 is 0.299, 0.587, 0.114; bt709 is 0.2126, 0.7152, 0.0722.",
                                            {"bt601", "bt709"})},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const Format& input = inputs[0];
                if (input.channels < 3) return {convert_stage(input, input.type)};
                // Whole-number weights keep an 8-bit sum exact, and a factor a hair too large makes its ties round up.
                std::vector<float> values{2990, 5870, 1140, std::nextafter(1e-4F, 1.0F)};
                if (arguments.text("weights") == "bt709") values = {2126, 7152, 722, values.back()};
                Stage stage{.output = input.with_channels(input.channels - 2),
                            .finish = Finish::round,
                            .arithmetic = 6,
                            .values = values,
                            .source = color_rgb2gray_source,
                            .row = ROW_FUNCTION(rgb2gray_row)};
                if (input.type == PixelType::u8 && !input.has_alpha()) stage.use_packed(ROW_FUNCTION(rgb2gray_bytes));
                return {stage};
            }};
}

}  // namespace pixelbench::kernels
#endif
