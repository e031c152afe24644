#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <utility>

namespace pixelbench {

/// The processors' own counters of energy (RAPL). Most systems let only root read them.
class PackageEnergy {
public:
    explicit PackageEnergy(std::filesystem::path folder = "/sys/class/powercap") : folder_(std::move(folder)) {}

    /// Of all packages, since the first call. A counter wraps after some minutes, so calls must come more often.
    std::optional<double> joules();

private:
    std::filesystem::path folder_;
    /// By zone, in microjoules.
    std::map<std::filesystem::path, double> last_;
    double total_ = 0;
};

}  // namespace pixelbench
