#include "core/execute/strips.hpp"

#include <algorithm>

namespace pixelbench {

bool runs_in_strips(const Step& step) {
    return std::ranges::none_of(step.tasks,
                                [](const Task& task) { return task.pass.is_whole() || is_periodic(task.pass); });
}

std::map<int, RowRange> rows_needed(std::span<const Step> steps, RowRange strip, int height) {
    std::map<int, RowRange> needed;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
        for (auto task = step->tasks.rbegin(); task != step->tasks.rend(); ++task) {
            const RowRange output = needed.try_emplace(task->output, strip).first->second;
            const std::vector<Halo> halo = halos(task->pass);
            for (std::size_t port = 0; port < task->inputs.size(); ++port) {
                RowRange& rows = needed.try_emplace(task->inputs[port], strip).first->second;
                rows.begin = std::max(0, std::min(rows.begin, output.begin - halo[port].y));
                rows.end = std::min(height, std::max(rows.end, output.end + halo[port].y));
            }
        }
    }
    return needed;
}

}  // namespace pixelbench
