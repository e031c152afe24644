#pragma once

#include <filesystem>

namespace pixelbench {

/// A new folder among the system's temporary files, which goes away with all that it holds.
class ScratchFolder {
public:
    /// Throws Error.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace pixelbench
