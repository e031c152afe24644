#include "core/execute/fusion.hpp"
#include "core/execute/pieces.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace pixelbench {
namespace {

/// Bounds the time that one kernel takes to compile.
constexpr std::size_t most_fused_stages = 24;

/// One task for each stage of the node.
std::vector<Task> split_node(const Placed& node, std::vector<Format>& values) {
    std::vector<Task> tasks;
    std::vector<int> local = node.inputs;
    for (Stage stage : node.sound->stages) {
        Task task;
        if (stage.inputs.empty()) task.inputs = tasks.empty() ? node.inputs : std::vector{local.back()};
        for (const int input : stage.inputs) task.inputs.push_back(local[input]);
        const bool last = tasks.size() + 1 == node.sound->stages.size();
        task.output = last ? node.output : static_cast<int>(values.size());
        if (!last) values.push_back(stage.output);
        local.push_back(task.output);
        for (const int input : task.inputs) task.pass.inputs.push_back(values[input]);
        stage.inputs.resize(task.inputs.size());
        std::iota(stage.inputs.begin(), stage.inputs.end(), 0);
        task.pass.stages.push_back(std::move(stage));
        tasks.push_back(std::move(task));
    }
    return tasks;
}

/// The values that `tasks` read and do not write, each once.
std::vector<int> outer_inputs(const std::vector<Task>& tasks) {
    std::vector<int> inputs;
    for (const Task& task : tasks) {
        for (const int input : task.inputs) {
            const bool inner = std::ranges::find(tasks, input, &Task::output) != tasks.end();
            if (!inner && std::ranges::find(inputs, input) == inputs.end()) inputs.push_back(input);
        }
    }
    return inputs;
}

Task join(const std::vector<Task>& tasks, const std::vector<Format>& values) {
    Task joined{.inputs = outer_inputs(tasks), .output = tasks.back().output};
    std::map<int, int> position;
    for (const int input : joined.inputs) {
        position[input] = joined.pass.input_count();
        joined.pass.inputs.push_back(values[input]);
    }
    for (const Task& task : tasks) {
        const int shift = joined.pass.value_count() - task.pass.input_count();
        for (Stage stage : task.pass.stages) {
            for (int& input : stage.inputs) {
                input = input < task.pass.input_count() ? position.at(task.inputs[input]) : input + shift;
            }
            joined.pass.stages.push_back(std::move(stage));
        }
        position[task.output] = joined.pass.value_count() - 1;
    }
    return joined;
}

/// The tasks as one, if the device can run that and it costs less.
std::optional<Task> join_if_cheaper(const std::vector<Task>& tasks, const Device& device,
                                    const std::vector<Format>& values) {
    double apart = 0;
    for (const Task& task : tasks) {
        const std::optional<double> cost = task.pass.is_recorded() ? std::nullopt : device.estimate(task.pass);
        if (!cost) return std::nullopt;
        apart += *cost;
    }
    Task joined = join(tasks, values);
    if (joined.pass.stages.size() > most_fused_stages || !borders_agree(joined.pass)) return std::nullopt;
    const std::optional<double> together = device.estimate(joined.pass);
    return together && *together < apart ? std::optional(std::move(joined)) : std::nullopt;
}

/// All of a node's tasks if that pays, and else as many of the last ones as do.
void join_last_tasks(std::vector<Task>& tasks, const Device& device, const std::vector<Format>& values) {
    for (auto first = tasks.begin(); first + 1 < tasks.end(); ++first) {
        std::optional<Task> joined = join_if_cheaper({first, tasks.end()}, device, values);
        if (!joined) continue;
        *first = std::move(*joined);
        tasks.erase(first + 1, tasks.end());
        return;
    }
}

}  // namespace

// From the outputs backwards, a node joins the group that holds all its readers. That finds chains, and diamonds too.
// A node that gathers joins with its last task, and the group is then closed.
std::vector<Step> form_steps(const std::vector<Placed>& nodes, bool fuse, std::vector<Format>& values) {
    constexpr int several = -1;
    std::vector<Step> steps;
    std::map<int, int> reading_step;
    for (const Placed& node : std::views::reverse(nodes)) {
        Step own{{node.sound->node->id}, node.device->info().id, split_node(node, values)};
        own.on_host = node.device->on_host();
        own.kind = node.kind;
        join_last_tasks(own.tasks, *node.device, values);
        int home = fuse && !node.wanted ? reading_step.at(node.output) : several;
        std::optional<Task> joined;
        if (home != several && steps[home].device == own.device && steps[home].tasks.size() == 1 &&
            (own.tasks.size() == 1 || cut_of(own) == Cut::gathering)) {
            joined = join_if_cheaper({own.tasks.back(), steps[home].tasks.front()}, *node.device, values);
        }
        if (joined) {
            own.tasks.back() = std::move(*joined);
            steps[home].tasks = std::move(own.tasks);
            steps[home].nodes.insert(steps[home].nodes.begin(), own.nodes.front());
        } else {
            home = static_cast<int>(steps.size());
            steps.push_back(std::move(own));
        }
        for (const int input : node.inputs) {
            const auto [entry, is_new] = reading_step.try_emplace(input, home);
            if (entry->second != home) entry->second = several;
        }
    }
    std::ranges::reverse(steps);
    for (Step& step : steps) step.inputs = outer_inputs(step.tasks);
    return steps;
}

}  // namespace pixelbench
