#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "core/device/cpu/row_call.hpp"
#include "core/error.hpp"
#include "core/image/sample_type.hpp"
#include "kernels/color/colormap/colormap.cl.hpp"
#include "kernels/color/colormap/maps.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/wired.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<float> table_of_map(std::string_view name) {
    const std::vector<std::uint8_t> colors = colors_of_map(name);
    std::vector<float> table;
    // The high byte makes an ordinary float of it.
    for (auto rgb = colors.begin(); rgb != colors.end(); rgb += 3)
        table.push_back(std::bit_cast<float>(0x3f000000 | rgb[2] << 16 | rgb[1] << 8 | rgb[0]));
    return table;
}

/// NaN becomes 0.
float within_byte(float level) {
    return std::min(std::max(0.0F, level), 255.0F);
}

/// From a level to its entry of the table, as colormap.cl finds it.
auto colorer(const float* table, std::span<const float> ends) {
    return [table, low = ends[0], gain = 255 / (ends[1] - ends[0])](float level) {
        // Added to 2^23, it is rounded and stands in the low bits.
        return table[std::bit_cast<std::uint32_t>(within_byte((level - low) * gain) + 0x1p23F) % map_entries];
    };
}

template <class Sample>
void colormap_row(const RowCall& call) {
    const auto color_of = colorer(call.table, call.values);
    std::array<float, map_entries> of_byte;
    for (int level = 0; sizeof(Sample) == 1 && level < map_entries; ++level) of_byte[level] = color_of(level);
    const auto* from = reinterpret_cast<const Sample*>(call.rows[0]);
    std::byte* to = call.output;
    const auto put = [&](Sample sample, std::byte* pixel, std::size_t bytes) {
        const float color = sizeof(Sample) == 1 ? of_byte[static_cast<std::size_t>(sample)] : color_of(sample);
        std::memcpy(pixel, &color, bytes);
    };
    const int count = call.count;
    if (call.input.channels == 1) {
        // One store for each pixel, whose fourth byte the next one replaces.
#pragma GCC unroll 4
        for (int x = 0; x < count - 1; ++x) put(from[x], to + 3 * x, 4);
        put(from[count - 1], to + 3 * (count - 1), 3);
        return;
    }
    const float scale = 255 / full_scale(call.input.type);
    for (int x = 0; x < count; ++x) {
        put(from[2 * x], to + 4 * x, 4);
        to[4 * x + 3] = static_cast<std::byte>(std::floor(within_byte(from[2 * x + 1] * scale) + 0.5F));
    }
}

std::vector<Stage> lower_colormap(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    if (input.channels > 2)
        throw UsageError(
            fmt::format("it colours grey, and this image is {}; put rgb2gray or channel first", layout_of(input)));
    Stage stage{.output = input.with_channels(input.channels + 2).with(PixelType::u8),
                .finish = Finish::nothing,
                .arithmetic = 4,
                .values = {static_cast<float>(arguments.level("low", input.type)),
                           static_cast<float>(arguments.level("high", input.type))},
                .number_places = wired_places(arguments, {"low", "high"}),
                .table = table_of_map(arguments.text("map")),
                .body = color_colormap_source};
    if (input.type == PixelType::u8) stage.cpu_arithmetic = 0;
    const bool by_level = input.type == PixelType::u8 && arguments.wired.empty();
    stage.defines = {{"BY_LEVEL", by_level ? "1" : "0"}};
    if (by_level) {
        const std::vector<float> map = stage.table;
        const auto color_of = colorer(map.data(), stage.values);
        for (int level = 0; level < map_entries; ++level) stage.table[level] = color_of(level);
        stage.values = {0, 255};
        stage.arithmetic = 0;
    }
    with_sample_type(input.type, [&]<class Sample>(Sample) { stage.use_packed(colormap_row<Sample>); });
    return {stage};
}

}  // namespace

Operation colormap_operation() {
    return {
        .name = "colormap",
        .family = "Colour",
        .help = "Shows grey of any type in false colours, as 8-bit RGB: the nearest of a map's 256. Alpha is kept.",
        .ports = {"image", number_port("low"), number_port("high")},
        .optional_ports = 2,
        .parameters = {choice_parameter("map", "OpenCV's of that name. The first five are even to the eye.",
                                        map_names()),
                       level_parameter("low", "The level of the map's first colour, which NaN gets too.", "0%"),
                       level_parameter("high", "The level of its last; below low, it turns the map around.", "100%")},
        .lower = lower_colormap};
}

}  // namespace pixelbench::kernels
