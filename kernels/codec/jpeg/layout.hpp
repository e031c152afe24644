#pragma once

#include <compare>

#include "core/image/format.hpp"

namespace pixelbench::kernels::jpeg {

enum class Sampling { grey, ycc444, ycc422, ycc420 };

/// libjpeg's limit on width and height.
inline constexpr int longest_side = 65500;

/// All that launches depend on. An MCU is the blocks that lie together in the stream: luma's, then one each of Cb, Cr.
struct Layout {
    int width = 0;
    int height = 0;
    Sampling sampling = Sampling::grey;

    [[nodiscard]] int components() const { return sampling == Sampling::grey ? 1 : 3; }
    /// Of the decoded image.
    [[nodiscard]] Format format() const { return {width, height, components(), PixelType::u8}; }

    /// Luma blocks of one MCU.
    [[nodiscard]] int luma_across() const { return sampling >= Sampling::ycc422 ? 2 : 1; }
    [[nodiscard]] int luma_down() const { return sampling == Sampling::ycc420 ? 2 : 1; }
    [[nodiscard]] int luma_blocks() const { return luma_across() * luma_down(); }
    [[nodiscard]] int mcu_blocks() const { return luma_blocks() + components() - 1; }

    [[nodiscard]] int mcus_across() const { return divide_up(width, 8 * luma_across()); }
    [[nodiscard]] int mcus_down() const { return divide_up(height, 8 * luma_down()); }
    [[nodiscard]] int mcus() const { return mcus_across() * mcus_down(); }
    [[nodiscard]] int blocks() const { return mcus() * mcu_blocks(); }

    auto operator<=>(const Layout&) const = default;
};

}  // namespace pixelbench::kernels::jpeg
