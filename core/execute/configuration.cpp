#include "core/execute/configuration.hpp"

#include "core/names.hpp"

namespace pixelbench {
namespace {

constexpr std::array<std::string_view, 3> schedule_names{"roundtrip", "resident", "fused"};

}  // namespace

std::string_view name_of(Schedule schedule) {
    return schedule_names.at(static_cast<std::size_t>(schedule));
}

Schedule parse_schedule(std::string_view name) {
    return parse_name<Schedule>(name, schedule_names, "schedule");
}

}  // namespace pixelbench
