#include "core/execute/strips.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace pixelbench {

bool runs_in_strips(const Step& step) {
    return std::ranges::none_of(step.tasks,
                                [](const Task& task) { return task.pass.is_whole() || is_periodic(task.pass); });
}

Taper taper_for(const Plan& plan, std::span<const Step> steps) {
    std::size_t up = 0;
    std::size_t down = 0;
    for (const Step& step : steps) {
        for (const int input : step.uploads) up += plan.values[input].bytes();
        if (step.download) down += plan.values[step.output()].bytes();
    }
    if (up >= 2 * down) return Taper::towards_end;
    return down >= 2 * up ? Taper::towards_start : Taper::none;
}

std::vector<RowRange> cut_strips(int height, int count, Taper taper) {
    std::vector<RowRange> strips;
    for (int strip = 1, begin = 0; strip <= count; ++strip) {
        double share = static_cast<double>(strip) / count;
        if (taper == Taper::towards_end) share *= 2 - share;
        if (taper == Taper::towards_start) share *= share;
        const auto end = static_cast<int>(std::lround(share * height));
        if (end > begin) strips.push_back({std::exchange(begin, end), end});
    }
    return strips;
}

std::map<int, RowRange> rows_needed(std::span<const Step> steps, RowRange strip, int height) {
    std::map<int, RowRange> needed;
    for (const Step& step : std::views::reverse(steps)) {
        for (const Task& task : std::views::reverse(step.tasks)) {
            const RowRange output = needed.try_emplace(task.output, strip).first->second;
            const std::vector<Halo> halo = halos(task.pass);
            for (std::size_t port = 0; port < task.inputs.size(); ++port) {
                RowRange& rows = needed.try_emplace(task.inputs[port], strip).first->second;
                rows.begin = std::max(0, std::min(rows.begin, output.begin - halo[port].y));
                rows.end = std::min(height, std::max(rows.end, output.end + halo[port].y));
            }
        }
    }
    return needed;
}

}  // namespace pixelbench
