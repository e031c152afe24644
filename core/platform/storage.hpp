#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pixelbench {

/// The bytes of a file. Throws Error, naming the file, if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The bytes of an ordinary file that starts with `start`. None for any other, and where it cannot be read.
/// They lie in `buffer`, which only grows, so that one buffer serves many files.
std::optional<std::string_view> read_file_starting(const std::string& path, std::string_view start,
                                                   std::string& buffer);

/// Writes beside `path` and renames, so that a kill or a full disk leaves the old file or the new, never half of one.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Where compiled kernels and measured costs are kept: $XDG_CACHE_HOME/pixelbench, or ~/.cache/pixelbench.
std::filesystem::path cache_directory();

}  // namespace pixelbench
