#include "gpu/program/binary_cache.hpp"

#include <fmt/core.h>

#include <mutex>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/platform/storage.hpp"

namespace pixelbench::gpu {
namespace {

constexpr std::size_t largest_entry = 256 << 20;

std::string digest(const std::string& bytes) {
    return fmt::format("{:016x}", std::hash<std::string>()(bytes));
}

std::filesystem::path entry_path(const std::string& key) {
    return cache_directory() / "kernels" / digest(key);
}

}  // namespace

// An entry is the digest of key and binary together, then the binary. Drivers crash on a damaged binary rather than
// refuse it.
std::optional<std::string> load_binary(const std::string& key) {
    try {
        const std::string entry = read_file(entry_path(key), largest_entry);
        std::string binary = entry.substr(std::min(entry.size(), digest(key).size()));
        if (entry.starts_with(digest(key + binary))) return binary;
    } catch (const Error& error) {
        write_log(LogLevel::trace, fmt::format("kernel cache miss: {}", error.what()));
    }
    return std::nullopt;
}

void store_binary(const std::string& key, const std::string& binary) {
    try {
        std::filesystem::create_directories(entry_path(key).parent_path());
        write_file(entry_path(key), digest(key + binary) + binary);
    } catch (const std::runtime_error& error) {
        static std::once_flag warned;
        std::call_once(warned, [&] {
            write_log(LogLevel::warning,
                      fmt::format("compiled kernels cannot be kept for next time: {}", error.what()));
        });
    }
}

}  // namespace pixelbench::gpu
