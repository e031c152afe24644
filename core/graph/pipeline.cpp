#include "core/graph/pipeline.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace pixelbench {

const Node* Pipeline::find(std::string_view id) const {
    const auto found = std::ranges::find(nodes, id, &Node::id);
    return found == nodes.end() ? nullptr : &*found;
}

Node* Pipeline::find(std::string_view id) {
    return const_cast<Node*>(std::as_const(*this).find(id));
}

std::vector<std::string> Pipeline::ids_of(std::string_view op) const {
    std::vector<std::string> ids;
    for (const Node& node : nodes) {
        if (node.op == op) ids.push_back(node.id);
    }
    return ids;
}

std::string Pipeline::unused_id(const std::string& stem) const {
    std::unordered_set<std::string_view> used;
    for (const Node& node : nodes) used.insert(node.id);
    std::string id = stem;
    for (int number = 2; used.contains(id); ++number) id = stem + std::to_string(number);
    return id;
}

}  // namespace pixelbench
