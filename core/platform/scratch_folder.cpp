#include "core/platform/scratch_folder.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>

#include "core/error.hpp"

namespace pixelbench {

ScratchFolder::ScratchFolder() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "pixelbench-XXXXXX";
    if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
    if (error) throw Error(fmt::format("cannot make a folder for temporary files: {}; set TMPDIR", error.message()));
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace pixelbench
