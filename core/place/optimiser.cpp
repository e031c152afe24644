#include "core/place/optimiser.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <map>

namespace pixelbench {
namespace {

/// An output that is still to be read.
struct Live {
    int node = 0;
    int maker = 0;
    /// A bit for each device that has it.
    std::uint64_t holders = 0;

    auto operator<=>(const Live&) const = default;
};

/// Of two ways to place the nodes so far that leave the same outputs on the same devices, only the cheaper matters.
using Frontier = std::vector<Live>;

struct Way {
    double cost = 0;
    int device = 0;
    /// Its position among the ways to place the nodes before.
    int before = 0;
};

/// Bounds time and memory: this many outputs, over all frontiers that are kept after one node.
constexpr std::size_t most_kept = 1 << 15;

std::uint64_t bit(int device) {
    return std::uint64_t{1} << device;
}

/// Returns what it costs to have the output on `device`.
double bring(Live& live, int device, const NodeCosts& costs) {
    const auto has = [&](int place) { return (live.holders & bit(place)) != 0; };
    if (has(device)) return 0;
    const double cost = (has(0) ? 0 : costs.on[live.maker].download) + (device == 0 ? 0 : costs.on[device].upload);
    live.holders |= bit(0) | bit(device);
    return cost;
}

/// Returns what it costs to run the node on `device`, and leaves the frontier after it.
double advance(Frontier& frontier, const std::vector<NodeCosts>& nodes, const std::vector<int>& last_reader, int node,
               int device) {
    double cost = nodes[node].on[device].compute;
    for (const int input : nodes[node].inputs) {
        cost += bring(*std::ranges::lower_bound(frontier, input, {}, &Live::node), device, nodes[input]);
    }
    frontier.push_back({node, device, bit(device)});
    if (nodes[node].result) cost += bring(frontier.back(), 0, nodes[node]);
    const auto done = [&](const Live& live) { return last_reader[live.node] <= node; };
    for (const Live& live : frontier) {
        const bool stayed = live.holders == bit(live.maker) && !nodes[live.node].result;
        if (done(live) && stayed) cost -= nodes[live.node].on[live.maker].fusion_gain;
    }
    std::erase_if(frontier, done);
    return cost;
}

}  // namespace

std::vector<int> cheapest_placement(const std::vector<NodeCosts>& nodes) {
    const int count = static_cast<int>(nodes.size());
    std::vector<int> last_reader(count, -1);
    for (int node = 0; node < count; ++node) {
        for (const int input : nodes[node].inputs) last_reader[input] = node;
    }
    std::vector<std::vector<Way>> ways{{Way{}}};
    std::vector<Frontier> frontiers(1);
    for (int node = 0; node < count; ++node) {
        std::map<Frontier, Way> best;
        for (int before = 0; before < std::ssize(frontiers); ++before) {
            for (int device = 0; device < std::ssize(nodes[node].on); ++device) {
                if (std::isinf(nodes[node].on[device].compute)) continue;
                Frontier frontier = frontiers[before];
                const double cost = ways.back()[before].cost + advance(frontier, nodes, last_reader, node, device);
                const auto known = best.try_emplace(std::move(frontier), Way{cost, device, before}).first;
                if (cost < known->second.cost) known->second = {cost, device, before};
            }
        }
        std::vector<std::pair<Frontier, Way>> ranked(best.begin(), best.end());
        std::ranges::sort(ranked, {}, [](const auto& entry) { return entry.second.cost; });
        ranked.resize(std::min(ranked.size(), 1 + most_kept / (1 + ranked.front().first.size())));
        frontiers.clear();
        ways.emplace_back();
        for (auto& [frontier, way] : ranked) {
            frontiers.push_back(std::move(frontier));
            ways.back().push_back(way);
        }
    }
    std::vector<int> devices(count);
    for (int node = count, way = 0; node > 0; way = ways[node--][way].before) {
        devices[node - 1] = ways[node][way].device;
    }
    return devices;
}

}  // namespace pixelbench
