#include "core/platform/load_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>

namespace pixelbench {

double LoadWatch::foreign_ms() {
    std::ifstream counters("/proc/stat");
    std::string label;
    // User, nice, system, idle, waiting for I/O, interrupts, soft interrupts, stolen.
    std::array<double, 8> ticks{};
    counters >> label;
    for (double& count : ticks) counters >> count;
    const double busy = ticks[0] + ticks[1] + ticks[2] + ticks[5] + ticks[6] + ticks[7];
    return 1000 *
           (busy / static_cast<double>(sysconf(_SC_CLK_TCK)) - static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

std::vector<std::string> LoadWatch::warnings() {
    const double elapsed = since_.elapsed_ms();
    if (elapsed >= 200) {
        const double now = foreign_ms();
        const double busy_cores = (now - foreign_ms_) / elapsed;
        loaded_ = busy_cores > std::max(0.4, 0.15 * static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN)));
        foreign_ms_ = now;
        since_ = {};
    }
    if (!loaded_) return {};
    return {"other processes kept the CPU busy, which slows CPU steps, pageable copies and the total"};
}

}  // namespace pixelbench
