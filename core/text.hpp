#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixelbench {

inline constexpr std::string_view white_space = " \t\r\n";

std::string_view trim(std::string_view text);

/// The trimmed pieces between any of the `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Of ASCII letters only.
std::string lower_case(std::string_view text);

/// A finite decimal number with a point, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// In quotation marks for a message, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// The known name that `name` is most likely a slip for, if any is near enough.
std::optional<std::string> nearest_name(std::string_view name, const std::vector<std::string>& known);

/// As "unknown operation 'gausian'; did you mean 'gaussian'?", or with the known names listed if none is near.
std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& known);

}  // namespace pixelbench
