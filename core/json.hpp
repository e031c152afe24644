#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace pixelbench {

using Json = nlohmann::ordered_json;

/// Takes a byte-order mark and comments. Throws UsageError for a syntax error, with its line, and for a repeated key.
Json parse_json(std::string_view text);

/// Indented, with a final line feed. A list of plain values stays on one line.
std::string json_text(const Json& json);

/// Null if `object` lacks the key or holds null there.
const Json* find_member(const Json& object, std::string_view key);

/// The version of the pipeline and Result files that this program writes.
inline constexpr int file_version = 1;

/// Throws UsageError unless `document` is an object of a version that this program reads.
void check_file_version(const Json& document);

}  // namespace pixelbench
