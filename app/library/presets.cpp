#include "app/library/presets.hpp"

#include <QDir>
#include <QResource>
#include <algorithm>

#include "core/error.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/text.hpp"

namespace pixelbench {

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    for (const QFileInfo& file : QDir(":/presets").entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        names.push_back(file.completeBaseName().toStdString());
    }
    return names;
}

Pipeline load_preset(const std::string& name) {
    const std::vector<std::string> names = preset_names();
    if (std::ranges::count(names, name) == 0) throw UsageError(unknown_name("preset", name, names));
    const QResource file(QString::fromStdString(":/presets/" + name + ".json"));
    return parse_pipeline(file.uncompressedData().toStdString(), name);
}

}  // namespace pixelbench
