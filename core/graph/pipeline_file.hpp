#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "core/graph/pipeline.hpp"

namespace pixelbench {

/// These read the form alone and need no catalogue, so a pipeline with an unknown operation still opens.
/// They throw UsageError; `origin` names the file in messages.
Pipeline parse_pipeline(std::string_view json, const std::string& origin);
Pipeline read_pipeline(const std::filesystem::path& path);
Pipeline pipeline_from_json(const nlohmann::ordered_json& json);

nlohmann::ordered_json value_to_json(const Value& value);
nlohmann::ordered_json pipeline_to_json(const Pipeline& pipeline);
std::string pipeline_text(const Pipeline& pipeline);

/// All that decides what is computed and where, without what a file adds for people.
Pipeline without_layout(Pipeline pipeline);

}  // namespace pixelbench
