#pragma once

#include <map>
#include <string_view>

namespace pixelbench::library {

/// The bytes of the presets and the sample images, by names such as ":/presets/edges.json".
using Resources = std::map<std::string_view, std::string_view>;

const Resources& resources();

}  // namespace pixelbench::library
