#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/parameter.hpp"

namespace pixelbench {

struct Node {
    std::string id;
    std::string op;
    /// The ids of the nodes that feed it, port by port. An empty id is an unwired port.
    std::vector<std::string> inputs;
    Values params;
    /// Empty to follow the pipeline's device.
    std::string device;
    /// On the canvas.
    std::optional<std::array<double, 2>> position;
    /// A bypassed node hands on its first input unchanged.
    bool bypass = false;

    bool operator==(const Node&) const = default;
};

/// The `source` parameter of an input node; empty if it has none.
std::string source_of(const Node& node);

/// As "gaussian size=5 device=cuda".
std::string describe(const Node& node);

inline constexpr std::size_t max_nodes = 10'000;

/// Plain data, valid or not: the window edits it freely, and core/graph/check.hpp judges it.
struct Pipeline {
    std::vector<Node> nodes;
    /// One line for a gallery of presets.
    std::string description;

    /// Null if there is no such node.
    [[nodiscard]] const Node* find(std::string_view id) const;
    [[nodiscard]] Node* find(std::string_view id);
    /// The ids of the nodes of one operation, such as all inputs, in the file's order.
    [[nodiscard]] std::vector<std::string> ids_of(std::string_view op) const;
    /// `stem`, or else `stem2`, `stem3` and so on.
    [[nodiscard]] std::string unused_id(const std::string& stem) const;

    bool operator==(const Pipeline&) const = default;
};

}  // namespace pixelbench
