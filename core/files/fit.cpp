#include "core/files/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace pixelbench {

Image fit_image(const Image& image, const Capacity& capacity, std::vector<std::string>& notes) {
    const Format& from = image.format();
    if (std::max(from.width, from.height) > capacity.longest_side) {
        throw Error(fmt::format("{} holds at most {} pixels a side, and the image is {}x{}", capacity.name,
                                capacity.longest_side, from.width, from.height));
    }
    const bool flatten = from.has_alpha() && !capacity.alpha;
    const Format to =
        from.with(std::min(from.type, capacity.deepest)).with_channels(flatten ? from.color_channels() : from.channels);
    if (to == from) return image;

    Image fitted(to);
    const double white = full_scale(to.type);
    const double scale = white / full_scale(from.type);
    std::int64_t clipped = 0;
    bool translucent = false;
    const auto level_at = [&](int x, int y, int channel) {
        const double level = image.at(x, y, channel) * scale;
        if (level >= -0.5 && level <= white + 0.5) return std::clamp(level, 0.0, white);
        ++clipped;
        return level > 0 ? white : 0.0;
    };
    for (int y = 0; y < to.height; ++y) {
        for (int x = 0; x < to.width; ++x) {
            const double opacity = flatten ? level_at(x, y, to.channels) / white : 1;
            translucent = translucent || opacity < 1;
            for (int channel = 0; channel < to.channels; ++channel) {
                fitted.set(x, y, channel, std::floor(level_at(x, y, channel) * opacity + white * (1 - opacity) + 0.5));
            }
        }
    }

    if (to.type != from.type) {
        notes.push_back(fmt::format("{} holds no {} samples, so 0 to {} was rescaled to 0 to {} ({})", capacity.name,
                                    name_of(from.type), full_scale(from.type), white, name_of(to.type)));
    }
    if (clipped > 0) {
        notes.push_back(fmt::format("{} samples outside 0 to 1 were clipped; a .tif file keeps them", clipped));
    }
    if (translucent)
        notes.push_back(fmt::format("{} is saved without alpha, so the image was laid on white", capacity.name));
    return fitted;
}

}  // namespace pixelbench
