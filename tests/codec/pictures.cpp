#include "tests/codec/pictures.hpp"

#include <algorithm>
#include <cstdlib>

namespace pixelbench::kernels::jpeg {

std::string_view name_of(Content content) {
    constexpr std::array names{"photo", "noise", "extremes", "flat", "flat above", "flat beside", "periodic"};
    return names[static_cast<int>(content)];
}

int draw(std::mt19937& random, int lowest, int highest) {
    return lowest + static_cast<int>(random() % (highest - lowest + 1));
}

Pixels make_picture(Content content, int width, int height, int channels, std::mt19937& random) {
    const std::array colour{draw(random, 0, 255), draw(random, 0, 255), draw(random, 0, 255)};
    const int period = 1 << draw(random, 0, 4);
    // Slopes, edges and some grain.
    const auto photo = [&](int x, int y, int channel) {
        const int slope = std::abs((x * (channel + 1) + y * (3 - channel) + colour[channel]) / 2 % 320 - 160);
        return std::clamp(slope + ((x + y / 3) / 37 + y / 23) % 3 * 45 + draw(random, -5, 5), 0, 255);
    };
    const auto level = [&](int x, int y, int channel) {
        switch (content) {
            case Content::photo: return photo(x, y, channel);
            case Content::noise: return draw(random, 0, 255);
            case Content::extremes: return 255 * draw(random, 0, 1);
            case Content::flat_above: return 2 * y < height ? colour[channel] : photo(x, y, channel);
            case Content::flat_beside: return 4 * x > width ? colour[channel] : photo(x, y, channel);
            case Content::periodic: return (x / period + y / period) % 2 * 255 ^ (colour[channel] > 200 ? 255 : 0);
            case Content::flat: break;
        }
        return colour[channel];
    };
    Pixels pixels{width, height, channels};
    pixels.samples.reserve(static_cast<std::size_t>(width) * height * channels);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (int channel = 0; channel < channels; ++channel) pixels.samples.push_back(level(x, y, channel));
        }
    }
    return pixels;
}

}  // namespace pixelbench::kernels::jpeg
