// Images that a test spells out.
#pragma once

#include <limits>

#include "tests/kernels/reference.hpp"

namespace pixelbench {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline Image drawn(const Format& format, const Picture::Function& sample) {
    const Image image(format);
    for (int y = 0; y < format.height; ++y) {
        for (int i = 0; i < format.width * format.channels; ++i)
            image.set(i / format.channels, y, i % format.channels, sample(i / format.channels, y, i % format.channels));
    }
    return image;
}

inline Image drawn(const Format& format, const std::function<double(int x, int y)>& level) {
    return drawn(format, [&](int x, int y, int) { return level(x, y); });
}

inline Image row_of(const std::vector<double>& samples, int channels = 1, PixelType type = PixelType::f32) {
    return drawn({static_cast<int>(samples.size()) / channels, 1, channels, type},
                 [&](int x, int, int channel) { return samples[x * channels + channel]; });
}

inline Image row_of(PixelType type, const std::vector<double>& levels) {
    return row_of(levels, 1, type);
}

/// A digit for each label, '#' for 255 and '.' for 0.
inline Image sketched(PixelType type, const std::vector<std::string>& rows) {
    return drawn({static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), 1, type},
                 [&](int x, int y) { return rows[y][x] == '#' ? 255 : std::max(rows[y][x] - '0', 0); });
}

}  // namespace pixelbench
