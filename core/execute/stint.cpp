#include "core/execute/stint.hpp"

#include "core/names.hpp"
#include "core/stopwatch.hpp"

namespace pixelbench {
namespace {

constexpr std::array<std::string_view, 7> activity_names{"read",     "decode", "upload", "compute",
                                                         "download", "encode", "write"};

}  // namespace

std::string_view name_of(Activity activity) {
    return activity_names.at(static_cast<std::size_t>(activity));
}

Activity parse_activity(std::string_view name) {
    return parse_name<Activity>(name, activity_names, "activity");
}

double steady_ms() {
    static const Stopwatch clock;
    return clock.elapsed_ms();
}

}  // namespace pixelbench
