#include "core/files/color.hpp"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/files/bytes.hpp"

namespace pixelbench {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Pixel = std::array<std::uint16_t, 4>;

/// A profile names the colour space that it describes at byte 16.
std::string_view space_of(std::string_view profile) {
    return part_of(profile, 16, 4);
}

/// Null if there is none.
std::shared_ptr<void> transform_to_srgb(cmsHPROFILE opened, cmsUInt32Number from, cmsUInt32Number to) {
    const Profile profile(opened, cmsCloseProfile);
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (!profile || !srgb) return nullptr;
    // With the curves inside its table of colours, the shadows of linear light would be far off.
    constexpr cmsUInt32Number flags =
        cmsFLAGS_NOCACHE | cmsFLAGS_CLUT_PRE_LINEARIZATION | cmsFLAGS_CLUT_POST_LINEARIZATION;
    cmsHTRANSFORM transform =
        cmsCreateTransform(profile.get(), from, srgb.get(), to, INTENT_RELATIVE_COLORIMETRIC, flags);
    return transform == nullptr ? nullptr : std::shared_ptr<void>(transform, cmsDeleteTransform);
}

std::shared_ptr<const ScreenColors> screen_colors_of(const std::string& profile) {
    const bool gray = space_of(profile) == "GRAY";
    // A grey pixel is the first of four.
    const cmsUInt32Number from = gray ? TYPE_GRAY_16 | EXTRA_SH(3) : TYPE_RGBA_16;
    std::shared_ptr<void> transform =
        transform_to_srgb(cmsOpenProfileFromMem(profile.data(), profile.size()), from, TYPE_RGBA_16);
    return transform ? std::make_shared<ScreenColors>(std::move(transform), gray) : nullptr;
}

bool changes_nothing(const ScreenColors& colors, bool gray) {
    constexpr std::array<std::uint16_t, 5> levels{4096, 12288, 32768, 49152, 61440};
    std::vector<Pixel> given;
    for (const std::uint16_t red : levels) {
        for (const std::uint16_t other : levels) given.push_back({red, gray ? red : other, gray ? red : levels[2], 0});
    }
    std::vector<Pixel> shown = given;
    colors.convert(shown);
    return std::ranges::equal(given, shown, [](const Pixel& first, const Pixel& second) {
        return std::ranges::equal(first, second, [](int one, int other) { return std::abs(one - other) <= 2 * 257; });
    });
}

struct Judged {
    std::string profile;
    bool like_srgb = true;
    std::shared_ptr<const ScreenColors> colors;
};

/// A transform takes milliseconds to make, and the files of a batch mostly share one profile.
const Judged& judged(const std::string& profile) {
    thread_local Judged last;
    if (profile != last.profile) {
        const std::shared_ptr<const ScreenColors> colors = screen_colors_of(profile);
        const bool like_srgb = profile.empty() || (colors && changes_nothing(*colors, space_of(profile) == "GRAY"));
        last = {profile, like_srgb, like_srgb ? nullptr : colors};
    }
    return last;
}

}  // namespace

std::string make_profile(bool gray, double gamma, const Primaries& primaries) {
    constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
        gamma > 0 ? cmsBuildGamma(nullptr, gamma) : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data()),
        cmsFreeToneCurve);
    if (!curve) return {};
    const auto color = [&](std::size_t index) { return cmsCIExyY{primaries[2 * index], primaries[2 * index + 1], 1}; };
    const cmsCIExyY white = color(0);
    const cmsCIExyYTRIPLE corners{color(1), color(2), color(3)};
    const std::array curves{curve.get(), curve.get(), curve.get()};
    const Profile profile(
        gray ? cmsCreateGrayProfile(cmsD50_xyY(), curve.get()) : cmsCreateRGBProfile(&white, &corners, curves.data()),
        cmsCloseProfile);
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) return {};
    std::string bytes(size, '\0');
    if (cmsSaveProfileToMem(profile.get(), bytes.data(), &size) == 0) return {};
    // Its date, so that one input always gives the same file.
    return bytes.replace(24, 12, big_endian(2000, 2) + big_endian(1, 2) + big_endian(1, 2) + big_endian(0, 6));
}

bool profile_fits(std::string_view profile, const Format& format) {
    return space_of(profile) == (format.channels < 3 ? "GRAY" : "RGB ");
}

bool is_like_srgb(const std::string& profile) {
    return judged(profile).like_srgb;
}

void convert_lab_to_srgb(const Image& lab, bool icc_form) {
    static const std::shared_ptr<void> transform =
        transform_to_srgb(cmsCreateLab4Profile(nullptr), TYPE_Lab_FLT, TYPE_RGB_FLT);
    if (!transform) throw Error("its CIE colour cannot be converted");
    const Format& format = lab.format();
    const double white = full_scale(format.type);
    const double half = (white + 1) / 2;
    const double lightest = icc_form && format.type == PixelType::u16 ? 65280 : white;
    std::vector<std::array<float, 3>> row(format.width);
    for (int y = 0; y < format.height; ++y) {
        for (int x = 0; x < format.width; ++x) {
            row[x][0] = static_cast<float>(lab.at(x, y, 0) * 100 / lightest);
            for (const int channel : {1, 2}) {
                const double level = lab.at(x, y, channel);
                const double centred = icc_form ? level - half : level - (level < half ? 0 : 2 * half);
                row[x][channel] = static_cast<float>(centred * 128 / half);
            }
        }
        cmsDoTransform(transform.get(), row.data(), row.data(), row.size());
        for (int x = 0; x < format.width; ++x) {
            for (const int channel : {0, 1, 2})
                lab.set(x, y, channel, std::round(std::clamp(row[x][channel], 0.0F, 1.0F) * white));
        }
    }
}

std::shared_ptr<const ScreenColors> ScreenColors::of(const std::string& profile) {
    return judged(profile).colors;
}

void ScreenColors::convert(std::span<Pixel> pixels) const {
    cmsDoTransform(transform_.get(), pixels.data(), pixels.data(), pixels.size());
}

}  // namespace pixelbench
