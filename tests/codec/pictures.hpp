#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace pixelbench::kernels::jpeg {

using Bytes = std::vector<std::byte>;

/// Rows without padding.
struct Pixels {
    int width = 0;
    int height = 0;
    int channels = 0;
    std::vector<std::uint8_t> samples;
};

enum class Content { photo, noise, extremes, flat, flat_above, flat_beside, periodic };

inline constexpr std::array all_contents{Content::photo,      Content::noise,       Content::extremes, Content::flat,
                                         Content::flat_above, Content::flat_beside, Content::periodic};

std::string_view name_of(Content content);

/// From `lowest` to `highest`, both included; the same with every standard library.
int draw(std::mt19937& random, int lowest, int highest);

Pixels make_picture(Content content, int width, int height, int channels, std::mt19937& random);

}  // namespace pixelbench::kernels::jpeg
