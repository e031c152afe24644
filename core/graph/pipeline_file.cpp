#include "core/graph/pipeline_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/platform/storage.hpp"
#include "core/text.hpp"

namespace pixelbench {
namespace {

constexpr std::size_t max_pipeline_bytes = 64'000'000;

bool is_list_of_numbers(const Json& json) {
    return json.is_array() && std::ranges::all_of(json, &Json::is_number);
}

std::string text_member(const Json& object, std::string_view key) {
    const Json* member = find_member(object, key);
    if (member == nullptr) return {};
    if (!member->is_string()) throw UsageError(fmt::format("'{}' must be text, in quotation marks", key));
    return member->get<std::string>();
}

Value value_from_json(const std::string& name, const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    const auto like_first_row = [&](const Json& row) {
        return is_list_of_numbers(row) && !row.empty() && row.size() == json.front().size();
    };
    if (!json.is_array() || json.empty() || !std::ranges::all_of(json, like_first_row)) {
        throw UsageError(fmt::format(
            "parameter {} must be a number, text, true, false, or rows of equal length such as [[1, 2], [3, 4]]",
            in_quotes(name)));
    }
    Matrix matrix{.rows = static_cast<int>(json.size()), .columns = static_cast<int>(json.front().size())};
    for (const Json& row : json) {
        for (const Json& cell : row) matrix.cells.push_back(cell.get<double>());
    }
    return matrix;
}

std::vector<std::string> inputs_from_json(const Json& json) {
    if (json.is_string()) return {json.get<std::string>()};
    const auto is_port = [](const Json& port) { return port.is_string() || port.is_null(); };
    if (!json.is_array() || !std::ranges::all_of(json, is_port))
        throw UsageError("'inputs' must be a list of node ids");
    std::vector<std::string> inputs;
    for (const Json& port : json) inputs.push_back(port.is_null() ? "" : port.get<std::string>());
    return inputs;
}

void read_node(const Json& json, Node& node) {
    if (!json.is_object()) throw UsageError("it must be an object with an 'id' and an 'op'");
    node.id = text_member(json, "id");
    // A key that was passed over, such as "param", would silently change the picture.
    static const std::vector<std::string> keys{"id", "op", "inputs", "params", "device", "position", "bypass"};
    for (const auto& member : json.items()) {
        if (std::ranges::count(keys, member.key()) == 0) throw UsageError(unknown_name("key", member.key(), keys));
    }
    node.op = text_member(json, "op");
    if (node.id.empty()) throw UsageError("it has no 'id'");
    if (node.op.empty()) throw UsageError("it has no 'op'");
    node.device = text_member(json, "device");
    if (const Json* inputs = find_member(json, "inputs")) node.inputs = inputs_from_json(*inputs);
    if (const Json* params = find_member(json, "params")) {
        if (!params->is_object()) throw UsageError(R"('params' must be an object such as {"size": 5})");
        for (const auto& [name, value] : params->items()) node.params.emplace(name, value_from_json(name, value));
    }
    if (const Json* position = find_member(json, "position")) {
        if (!is_list_of_numbers(*position) || position->size() != 2) throw UsageError("'position' must be [x, y]");
        node.position = position->get<std::array<double, 2>>();
    }
    if (const Json* bypass = find_member(json, "bypass")) {
        if (!bypass->is_boolean()) throw UsageError("'bypass' must be true or false");
        node.bypass = bypass->get<bool>();
    }
}

/// 5, not 5.0.
Json number_to_json(double number) {
    if (number == std::floor(number) && std::abs(number) < 1e15) return static_cast<std::int64_t>(number);
    return number;
}

Json node_to_json(const Node& node) {
    Json json{{"id", node.id}, {"op", node.op}};
    if (!node.inputs.empty()) json["inputs"] = node.inputs;
    for (const auto& [name, value] : node.params) json["params"][name] = value_to_json(value);
    if (!node.device.empty()) json["device"] = node.device;
    if (node.position) json["position"] = {number_to_json((*node.position)[0]), number_to_json((*node.position)[1])};
    if (node.bypass) json["bypass"] = true;
    return json;
}

}  // namespace

Pipeline pipeline_from_json(const Json& json) {
    check_file_version(json);
    const Json* nodes = find_member(json, "nodes");
    if (nodes == nullptr && json.contains("runs")) throw UsageError("this is a Result, not a pipeline");
    if (nodes == nullptr || !nodes->is_array()) throw UsageError("a pipeline needs a list named 'nodes'");
    if (nodes->size() > max_nodes) {
        throw UsageError(fmt::format("{} nodes are beyond the limit of {}", nodes->size(), max_nodes));
    }
    Pipeline pipeline{.description = text_member(json, "description")};
    for (const Json& entry : *nodes) {
        Node& node = pipeline.nodes.emplace_back();
        try {
            read_node(entry, node);
        } catch (const UsageError& error) {
            if (!node.id.empty()) throw NodeError(node.id, error.what());
            throw UsageError(fmt::format("node number {}: {}", pipeline.nodes.size(), error.what()));
        }
    }
    return pipeline;
}

Pipeline parse_pipeline(std::string_view json, const std::string& origin) {
    try {
        return pipeline_from_json(parse_json(json));
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", origin, error.what()));
    }
}

Pipeline read_pipeline(const std::filesystem::path& path) {
    try {
        return parse_pipeline(read_file(path, max_pipeline_bytes), path.string());
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

Json value_to_json(const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    if (const auto* number = std::get_if<double>(&value)) return number_to_json(*number);
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    const auto& matrix = std::get<Matrix>(value);
    Json rows = Json::array();
    for (int row = 0; row < matrix.rows; ++row) {
        for (int column = 0; column < matrix.columns; ++column) {
            rows[row].push_back(number_to_json(matrix.at(row, column)));
        }
    }
    return rows;
}

Json pipeline_to_json(const Pipeline& pipeline) {
    Json json{{"version", file_version}};
    if (!pipeline.description.empty()) json["description"] = pipeline.description;
    Json& nodes = json["nodes"] = Json::array();
    for (const Node& node : pipeline.nodes) nodes.push_back(node_to_json(node));
    return json;
}

std::string pipeline_text(const Pipeline& pipeline) {
    return json_text(pipeline_to_json(pipeline));
}

Pipeline without_layout(Pipeline pipeline) {
    pipeline.description.clear();
    for (Node& node : pipeline.nodes) node.position.reset();
    return pipeline;
}

}  // namespace pixelbench
