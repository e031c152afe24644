#pragma once

#include <cstddef>
#include <memory>
#include <string>

// What the operating system tells of this machine, and its memory.
namespace pixelbench {

/// As "Linux 6.1.0 x86_64".
std::string system_name();
std::string processor_name();
/// Of the second or third level; 0 if it is not known.
std::size_t cache_bytes(int level);
std::size_t memory_bytes();
std::size_t swap_bytes();

/// A row function may read one vector past an image's last row, so host memory for pixels is this much longer.
inline constexpr std::size_t overread_bytes = 64;

/// Page-aligned memory, not yet touched. Throws Error if the system refuses it.
std::shared_ptr<std::byte> allocate_host_bytes(std::size_t bytes);

}  // namespace pixelbench
