#include "core/bench/steady_state.hpp"

#include <algorithm>
#include <cmath>

namespace pixelbench {
namespace {

constexpr int stretches = 10;
constexpr std::size_t most_latencies = 2000;
constexpr std::size_t most_stints = 800;

/// An item that is under way counts in part, since threads and convoys end their items in bursts.
double items_done(const std::vector<ItemTimes>& items, double time_ms) {
    double done = 0;
    for (const ItemTimes& item : items) {
        if (time_ms >= item.end_ms) {
            ++done;
        } else if (time_ms > item.start_ms) {
            done += (time_ms - item.start_ms) / (item.end_ms - item.start_ms);
        }
    }
    return done;
}

Stats item_times(const std::vector<ItemTimes>& items, const Interval& window) {
    std::vector<double> samples;
    const double length = (window.end_ms - window.start_ms) / stretches;
    for (int stretch = 0; stretch < stretches; ++stretch) {
        const double start = window.start_ms + stretch * length;
        const double done = items_done(items, start + length) - items_done(items, start);
        if (done > 0) samples.push_back(length / done);
    }
    return summarise(samples);
}

Stats latencies(const std::vector<ItemTimes>& items, const Interval& window) {
    std::vector<double> all;
    for (const ItemTimes& item : items) {
        if (item.start_ms >= window.start_ms) all.push_back(item.end_ms - item.start_ms);
    }
    if (all.empty()) all.push_back(items.back().end_ms - items.back().start_ms);
    std::vector<double> kept(std::min(all.size(), most_latencies));
    for (std::size_t index = 0; index < kept.size(); ++index) kept[index] = all[index * all.size() / kept.size()];
    return summarise(kept);
}

/// What lies of each within the window, by the window's own clock.
std::vector<ItemStint> stints_within(const std::vector<ItemTimes>& items, const Interval& window) {
    std::vector<ItemStint> stints;
    for (const ItemTimes& item : items) {
        for (Stint stint : item.stints) {
            stint.start_ms = std::max(stint.start_ms, window.start_ms) - window.start_ms;
            stint.end_ms = std::min(stint.end_ms, window.end_ms) - window.start_ms;
            if (stint.end_ms > stint.start_ms) stints.push_back({static_cast<int>(item.index), item.thread, stint});
        }
    }
    std::ranges::sort(stints, {}, [](const ItemStint& each) { return each.stint.start_ms; });
    return stints;
}

void add_loads(Sustained& sustained, const std::vector<ItemStint>& stints, double length_ms) {
    std::map<std::pair<Activity, bool>, std::vector<Span>> spans;
    std::vector<Span> copies;
    std::vector<Span> kernels;
    for (const auto& [item, thread, stint] : stints) {
        const Span span{.start_ms = stint.start_ms, .end_ms = stint.end_ms};
        spans[{stint.activity, stint.on_host}].push_back(span);
        const bool is_copy = stint.activity == Activity::upload || stint.activity == Activity::download;
        if (!stint.on_host) (is_copy ? copies : kernels).push_back(span);
    }
    for (const auto& [key, own] : spans) {
        const auto [activity, on_host] = key;
        double sum = 0;
        for (const Span& span : own) sum += span.end_ms - span.start_ms;
        sustained.loads.push_back(
            {activity, on_host, (on_host ? sum / sustained.threads : covered_ms(own)) / length_ms});
        if (on_host) sustained.cpu_busy += sustained.loads.back().share;
    }
    sustained.bus_busy = covered_ms(std::move(copies)) / length_ms;
    sustained.gpu_busy = covered_ms(std::move(kernels)) / length_ms;
}

}  // namespace

Interval describe_steady_state(const std::vector<ItemTimes>& items, double begun_ms, Run& run) {
    std::map<int, double> last_ends;
    double first_start_ms = items.front().start_ms;
    for (const ItemTimes& item : items) {
        last_ends[item.thread] = std::max(last_ends[item.thread], item.end_ms);
        first_start_ms = std::min(first_start_ms, item.start_ms);
    }
    double end_ms = last_ends.begin()->second;
    for (const auto& [thread, last_ms] : last_ends) end_ms = std::min(end_ms, last_ms);
    const Interval window{std::lerp(first_start_ms, end_ms, 0.25), end_ms};

    Sustained sustained{.item_ms = item_times(items, window), .threads = static_cast<int>(last_ends.size())};
    const double item_ms = sustained.item_ms.median;
    sustained.ramp_ms = std::max(0.0, window.start_ms - begun_ms - items_done(items, window.start_ms) * item_ms);
    add_loads(sustained, stints_within(items, window), window.end_ms - window.start_ms);
    const Stats latency = latencies(items, window);
    const double shown_from = std::max(window.start_ms, window.end_ms - 3 * latency.median);
    sustained.stints = stints_within(items, {shown_from, window.end_ms});
    sustained.stints.resize(std::min(sustained.stints.size(), most_stints));

    run.items_per_s = 1000 / item_ms;
    run.latency_ms = latency;
    run.sustained = std::move(sustained);
    return window;
}

}  // namespace pixelbench
