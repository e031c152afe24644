// Colour profiles, through Little CMS.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/image/image.hpp"

namespace pixelbench {

/// The x and y of white, red, green and blue.
using Primaries = std::array<double, 8>;
inline constexpr Primaries srgb_primaries{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

/// The profile of samples whose light is their power `gamma`, or, if that is 0, follows sRGB's curve.
/// Empty if the numbers make no sense.
std::string make_profile(bool gray, double gamma, const Primaries& primaries = srgb_primaries);

/// Whether it is a grey profile and the image is grey, or both are RGB.
bool profile_fits(std::string_view profile, const Format& format);

/// Whether an image looks the same without this profile.
bool is_like_srgb(const std::string& profile);

/// `lab` holds TIFF's CIE L*a*b*, whose white is D50, in u8 or u16, and perhaps a fourth channel. It becomes sRGB.
/// ICC's form of it has half the range added to a* and b*, where TIFF's own has a sign.
void convert_lab_to_srgb(const Image& lab, bool icc_form);

/// From an image's colours to the screen's, which are taken to be sRGB. Any thread may use it.
class ScreenColors {
public:
    /// Null if there is nothing to change, or the profile is damaged.
    static std::shared_ptr<const ScreenColors> of(const std::string& profile);

    ScreenColors(std::shared_ptr<void> transform, bool gray) : transform_(std::move(transform)), gray_(gray) {}

    [[nodiscard]] bool fits(const Format& format) const { return gray_ == (format.channels < 3); }
    /// In place. The fourth of each pixel stays.
    void convert(std::span<std::array<std::uint16_t, 4>> pixels) const;

private:
    std::shared_ptr<void> transform_;
    bool gray_;
};

}  // namespace pixelbench
