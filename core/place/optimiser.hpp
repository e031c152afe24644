#pragma once

#include <limits>
#include <vector>

// Finds the placement of least cost. It knows costs alone; core/place/survey.hpp measures them.

namespace pixelbench {

/// What a node costs on one device, in milliseconds.
struct DeviceCost {
    /// Infinite where the node may not run.
    double compute = std::numeric_limits<double>::infinity();
    /// Of the node's output, between this device and the host.
    double upload = 0;
    double download = 0;
    /// Saved if the output never leaves this device, so that the node can be fused with its readers.
    double fusion_gain = 0;
};

struct NodeCosts {
    /// The positions of earlier nodes, each once.
    std::vector<int> inputs;
    /// By device. Device 0 is the host's own, where an input node lies at no cost.
    std::vector<DeviceCost> on;
    /// Its output must end on the host.
    bool result = false;
};

/// A device for each node, such that the sum of all costs is least: an output that is wanted elsewhere is downloaded
/// once, and uploaded once to each other device that reads it. Exact unless very many branches run side by side.
std::vector<int> cheapest_placement(const std::vector<NodeCosts>& nodes);

}  // namespace pixelbench
