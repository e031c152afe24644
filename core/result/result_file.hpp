#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/result/result.hpp"

namespace pixelbench {

inline constexpr std::size_t max_result_bytes = 512'000'000;

/// Whether the text is meant for a Result, sound or not, rather than a pipeline.
bool holds_result(std::string_view json);

/// These throw Error; `origin` names the file in messages. Statistics are taken anew from the samples.
Result parse_result(std::string_view json, const std::string& origin);
Result read_result(const std::filesystem::path& path);

std::string result_text(const Result& result);

/// A JSON list, each device as a Result holds it.
std::string devices_text(const std::vector<DeviceInfo>& devices);

}  // namespace pixelbench
