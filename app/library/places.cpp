#include "app/library/places.hpp"

#include <filesystem>

namespace pixelbench::library {

namespace fs = std::filesystem;

std::string place_of_folder(const std::string& path) {
    const fs::path whole = fs::absolute(path.empty() ? "." : path);
    std::error_code absent;
    fs::path place = fs::canonical(whole, absent);
    if (!absent) return place / "";
    for (const fs::path& part : whole) {
        if (part.empty() || part == ".") continue;
        place = part == ".." ? place.parent_path() : place / part;
        if (const fs::path real = fs::canonical(place, absent); !absent) place = real;
    }
    return place / "";
}

std::string_view folder_part(std::string_view path) {
    return path.substr(0, path.rfind('/') + 1);
}

std::string_view name_part(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

const std::string& Places::folder_of(std::string_view file) {
    const std::string_view folder = folder_part(file);
    if (const auto known = folders_.find(folder); known != folders_.end()) return known->second;
    return folders_.emplace(folder, place_of_folder(std::string(folder))).first->second;
}

}  // namespace pixelbench::library
