#include "core/place/optimiser.hpp"

#include <algorithm>
#include <set>

#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

/// The definition, with no regard for speed.
double cost_of(const std::vector<NodeCosts>& nodes, const std::vector<int>& devices) {
    double cost = 0;
    for (int node = 0; node < std::ssize(nodes); ++node) {
        const std::vector<DeviceCost>& on = nodes[node].on;
        std::set<int> elsewhere;
        if (nodes[node].result) elsewhere.insert(0);
        for (int reader = 0; reader < std::ssize(nodes); ++reader) {
            if (std::ranges::count(nodes[reader].inputs, node) > 0) elsewhere.insert(devices[reader]);
        }
        elsewhere.erase(devices[node]);
        cost += on[devices[node]].compute;
        if (elsewhere.empty() && !nodes[node].result) cost -= on[devices[node]].fusion_gain;
        if (!elsewhere.empty() && devices[node] != 0) cost += on[devices[node]].download;
        for (const int device : elsewhere) cost += device == 0 ? 0 : on[device].upload;
    }
    return cost;
}

double least_by_trying_all(const std::vector<NodeCosts>& nodes, std::vector<int> devices = {}) {
    if (devices.size() == nodes.size()) return cost_of(nodes, devices);
    double least = std::numeric_limits<double>::infinity();
    devices.push_back(0);
    for (; devices.back() < std::ssize(nodes[0].on); ++devices.back()) {
        least = std::min(least, least_by_trying_all(nodes, devices));
    }
    return least;
}

std::vector<NodeCosts> random_graph(std::mt19937& random, int count, int devices, int reach) {
    std::exponential_distribution<double> cost(1);
    const int sources = 1 + static_cast<int>(random() % 2);
    std::vector<NodeCosts> nodes(count, {.on = std::vector<DeviceCost>(devices)});
    for (int node = 0; node < count; ++node) {
        const int pinned = random() % 6 == 0 ? static_cast<int>(random() % devices) : -1;
        for (int device = 0; device < devices; ++device) {
            DeviceCost& on = nodes[node].on[device];
            on.upload = cost(random) / 2;
            on.download = cost(random) / 2;
            if (node < sources || (pinned >= 0 && device != pinned)) continue;
            on.compute = 2 * cost(random);
            on.fusion_gain = random() % 2 == 0 ? on.compute / 2 : 0;
        }
        if (node < sources) nodes[node].on[0].compute = 0;
        std::set<int> inputs;
        for (auto port = random() % 3; node >= sources && port < 3; ++port) {
            inputs.insert(node - 1 - static_cast<int>(random() % std::min(node, reach)));
        }
        nodes[node].inputs.assign(inputs.begin(), inputs.end());
        nodes[node].result = node + 1 == count || random() % 5 == 0;
    }
    return nodes;
}

TEST(Optimiser, FindsWhatExhaustiveSearchFinds) {
    std::mt19937 random(7);
    int mixed = 0;
    for (int round = 0; round < 300; ++round) {
        const auto nodes = random_graph(random, 3 + round % 6, 2 + round % 2, 8);
        const std::vector<int> found = cheapest_placement(nodes);
        ASSERT_NEAR(cost_of(nodes, found), least_by_trying_all(nodes), 1e-9) << "round " << round;
        mixed += std::set(found.begin() + 2, found.end()).size() > 1 ? 1 : 0;
    }
    EXPECT_GT(mixed, 100);
}

TEST(Optimiser, ShrinksOnTheHostAndFiltersOnTheDevice) {
    const NodeCosts photo{.on = {{0}, {.upload = 2.4}}};
    const NodeCosts crop{{0}, {{0.2}, {0.01, 0.15, 0.15}}};
    const NodeCosts filter{{1}, {{5}, {0.2, 0.15, 0.15}}, true};
    EXPECT_THAT(cheapest_placement({photo, crop, filter}), ElementsAre(0, 0, 1));
}

TEST(Optimiser, KeepsNodesTogetherForFusion) {
    const NodeCosts photo{.on = {{0}, {.upload = 1}}};
    NodeCosts first{{0}, {{1}, {1.2, 0.5, 0.5}}};
    const NodeCosts second{{1}, {{9}, {1, 0.5, 0.5}}, true};
    EXPECT_THAT(cheapest_placement({photo, first, second}), ElementsAre(0, 0, 1));
    first.on[1].fusion_gain = 0.8;
    EXPECT_THAT(cheapest_placement({photo, first, second}), ElementsAre(0, 1, 1));
}

TEST(Optimiser, BeatsTheFirstAllowedDeviceOnAWideGraph) {
    std::mt19937 random(1);
    const auto nodes = random_graph(random, 150, 3, 60);
    std::vector<int> plain;
    plain.reserve(nodes.size());
    for (const NodeCosts& node : nodes) {
        plain.push_back(std::ranges::find_if(node.on, [](const DeviceCost& on) { return on.compute < 1e9; }) -
                        node.on.begin());
    }
    EXPECT_LT(cost_of(nodes, cheapest_placement(nodes)), cost_of(nodes, plain));
}

}  // namespace
}  // namespace pixelbench
