#pragma once

#include <string_view>

// The program's log. Each file that formats through spdlog itself takes ten seconds longer to compile.
namespace pixelbench {

enum class LogLevel { trace, debug, info, warning, error };

void write_log(LogLevel level, std::string_view text);

}  // namespace pixelbench
