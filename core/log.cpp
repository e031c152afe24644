#include "core/log.hpp"

#include <spdlog/spdlog.h>

namespace pixelbench {

void write_log(LogLevel level, std::string_view text) {
    static_assert(static_cast<int>(LogLevel::error) == spdlog::level::err);
    spdlog::default_logger_raw()->log(static_cast<spdlog::level::level_enum>(level),
                                      spdlog::string_view_t(text.data(), text.size()));
}

}  // namespace pixelbench
