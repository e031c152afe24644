#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

namespace pixelbench {
namespace {

constexpr std::size_t longest_quotation = 80;
constexpr std::size_t longest_list = 12;

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> before(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    const std::size_t first = text.find_first_not_of(white_space);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    while (true) {
        const std::size_t end = text.find_first_of(separators);
        pieces.push_back(trim(text.substr(0, end)));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lower;
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string in_quotes(std::string_view text) {
    if (text.size() <= longest_quotation) return fmt::format("'{}'", text);
    return fmt::format("'{:.{}}...'", text, longest_quotation);
}

std::optional<std::string> nearest_name(std::string_view name, const std::vector<std::string>& known) {
    if (name.size() > longest_quotation) return std::nullopt;
    const std::string typed = lower_case(name);
    const std::size_t allowed = std::max<std::size_t>(1, typed.size() / 3);
    std::optional<std::string> nearest;
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const std::string& candidate : known) {
        const std::string lower = lower_case(candidate);
        const bool same_start =
            std::min(typed.size(), lower.size()) >= 4 && (lower.starts_with(typed) || typed.starts_with(lower));
        const std::size_t distance = edit_distance(typed, lower);
        if (distance < least && (distance <= allowed || same_start)) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& known) {
    std::string message = fmt::format("unknown {} {}", kind, in_quotes(name));
    if (const auto nearest = nearest_name(name, known)) return fmt::format("{}; did you mean '{}'?", message, *nearest);
    if (known.empty() || known.size() > longest_list) return message;
    return fmt::format("{}; use one of: {}", message, fmt::join(known, ", "));
}

}  // namespace pixelbench
