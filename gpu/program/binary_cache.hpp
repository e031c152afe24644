#pragma once

#include <optional>
#include <string>

namespace pixelbench::gpu {

/// Compiled kernels on disk. `key` is everything that the binary depends on: source, options, device and driver.
/// A damaged entry counts as absent, and a cache that cannot be written costs only time.
std::optional<std::string> load_binary(const std::string& key);
void store_binary(const std::string& key, const std::string& binary);

}  // namespace pixelbench::gpu
