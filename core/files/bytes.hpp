// Whole numbers in a file's bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace pixelbench {

/// 0 beyond the end.
inline std::uint64_t number_at(std::string_view bytes, std::size_t position, std::size_t count, bool big_endian) {
    if (position > bytes.size() || count > bytes.size() - position) return 0;
    std::uint64_t number = 0;
    for (std::size_t byte = 0; byte < count; ++byte)
        number = number << 8U | static_cast<unsigned char>(bytes[position + (big_endian ? byte : count - 1 - byte)]);
    return number;
}

inline std::uint64_t little_endian_at(std::string_view bytes, std::size_t position, std::size_t count) {
    return number_at(bytes, position, count, false);
}

inline std::uint64_t big_endian_at(std::string_view bytes, std::size_t position, std::size_t count) {
    return number_at(bytes, position, count, true);
}

inline std::string little_endian(std::uint64_t number, int count) {
    std::string bytes;
    for (int byte = 0; byte < count; ++byte) bytes += static_cast<char>(number >> (8 * byte));
    return bytes;
}

inline std::string big_endian(std::uint64_t number, int count) {
    const std::string bytes = little_endian(number, count);
    return {bytes.rbegin(), bytes.rend()};
}

/// As substr, but empty beyond the end.
inline std::string_view part_of(std::string_view bytes, std::size_t position, std::size_t count = SIZE_MAX) {
    return position > bytes.size() ? std::string_view() : bytes.substr(position, count);
}

}  // namespace pixelbench
