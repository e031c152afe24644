#include "core/files/metadata.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pixelbench {
namespace {

constexpr double inch = 0.0254;

/// 0 for what is no known length. The spellings are ImageJ's and OME's.
double metres_in(std::string_view unit) {
    constexpr auto lengths = std::to_array<std::pair<std::string_view, double>>({
        {"inch", inch},
        {"inches", inch},
        {"in", inch},
        {"m", 1},
        {"meter", 1},
        {"cm", 1e-2},
        {"mm", 1e-3},
        {"um", 1e-6},
        {"micron", 1e-6},
        {"microns", 1e-6},
        {"nm", 1e-9},
        {"pm", 1e-12},
        {"\\u00C5", 1e-10},
    });
    const auto* found = std::ranges::find(lengths, unit, &decltype(lengths)::value_type::first);
    return found == lengths.end() ? 0 : found->second;
}

}  // namespace

bool Resolution::is_known() const {
    return x > 0 && y > 0 && std::isfinite(x) && std::isfinite(y);
}

bool Resolution::is_measured() const {
    const Resolution dots = per("inch");
    const auto both_near = [&](double dpi) { return std::abs(dots.x - dpi) < 0.02 && std::abs(dots.y - dpi) < 0.02; };
    return is_known() && !both_near(72) && !both_near(96) && !both_near(25.4);
}

Resolution Resolution::per(std::string_view other_unit) const {
    const double from = metres_in(unit);
    const double to = metres_in(other_unit);
    if (from == 0 || to == 0) return {};
    return {x * (to / from), y * (to / from), std::string(other_unit)};
}

Resolution Resolution::in_common_unit() const {
    return per(metres_in(unit) == inch ? "inch" : "cm");
}

Resolution Resolution::from_pixels_per_metre(double x, double y) {
    const Resolution dots{std::round(x * inch), std::round(y * inch), "inch"};
    const bool is_whole = std::abs(dots.x / inch - x) < 1 && std::abs(dots.y / inch - y) < 1;
    const Resolution found = is_whole ? dots : Resolution{x / 100, y / 100, "cm"};
    return found.is_known() ? found : Resolution{};
}

Resolution Resolution::more_telling(const Resolution& first, const Resolution& second) {
    return first.is_measured() || !second.is_known() ? first : second;
}

}  // namespace pixelbench
