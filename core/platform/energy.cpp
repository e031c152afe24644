#include "core/platform/energy.hpp"

#include <fstream>
#include <string>

namespace pixelbench {

std::optional<double> PackageEnergy::joules() {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
        const std::filesystem::path& zone = entry.path();
        std::string name;
        double now = 0;
        double range = 0;
        // The other zones are parts of a package, the whole board, or the same counter by another way.
        const bool is_package = zone.filename().string().starts_with("intel-rapl:") &&
                                std::ifstream(zone / "name") >> name && name.starts_with("package");
        if (!is_package || !(std::ifstream(zone / "energy_uj") >> now)) continue;
        std::ifstream(zone / "max_energy_range_uj") >> range;
        const double before = std::exchange(last_.try_emplace(zone, now).first->second, now);
        total_ += now - before + (now < before ? range : 0);
    }
    return last_.empty() ? std::nullopt : std::optional(total_ / 1e6);
}

}  // namespace pixelbench
