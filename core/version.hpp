#pragma once

#include <string_view>

namespace pixelbench {

std::string_view program_version();

}  // namespace pixelbench
