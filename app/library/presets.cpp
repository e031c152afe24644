#include "app/library/presets.hpp"

#include <algorithm>
#include <filesystem>

#include "app/library/resources.hpp"
#include "core/error.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/text.hpp"

namespace pixelbench::library {

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    for (const auto& [path, bytes] : resources()) {
        if (path.starts_with(":/presets/")) names.push_back(std::filesystem::path(path).stem());
    }
    return names;
}

Pipeline load_preset(const std::string& name) {
    const std::vector<std::string> names = preset_names();
    if (std::ranges::count(names, name) == 0) throw UsageError(unknown_name("preset", name, names));
    return parse_pipeline(resources().at(":/presets/" + name + ".json"), name);
}

}  // namespace pixelbench::library
