#include "core/version.hpp"

namespace pixelbench {

std::string_view program_version() {
    return PIXELBENCH_VERSION;
}

}  // namespace pixelbench
