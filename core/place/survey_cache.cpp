#include "core/place/survey_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/device/device.hpp"
#include "core/graph/code.hpp"
#include "core/json.hpp"
#include "core/log.hpp"
#include "core/platform/storage.hpp"
#include "core/version.hpp"

namespace pixelbench {
namespace {

constexpr std::size_t largest_entry = 64 << 20;

std::filesystem::path entry_path(const std::string& key) {
    return cache_directory() / "costs" / fmt::format("{:016x}.json", std::hash<std::string>()(key));
}

/// Each side to half a power of two.
std::string size_class(const Format& format) {
    return fmt::format("{} {} {} {}", std::lround(2 * std::log2(format.width)),
                       std::lround(2 * std::log2(format.height)), format.channels, name_of(format.type));
}

std::string work_of(const SoundNode& sound, const Catalogue& catalogue) {
    const Node& node = *sound.node;
    std::string text = fmt::format("{} {} {} ({}) {}", node.id, node.op, node.device, fmt::join(sound.inputs, " "),
                                   size_class(sound.format));
    for (const Stage& stage : sound.stages) {
        text +=
            fmt::format(" {} {} {} {}", stage.radius_x, stage.radius_y, static_cast<int>(stage.border), stage.variant);
        for (const auto& [name, value] : stage.defines) text += fmt::format(" {}={}", name, value);
    }
    // Such stages do not show what their work depends on.
    if (!std::ranges::all_of(sound.stages, &Stage::has_body) || code_of(node, catalogue)) {
        for (const auto& [name, value] : node.params) text += fmt::format(" {}={}", name, to_text(value));
    }
    return text + '\n';
}

}  // namespace

std::string survey_key(Engine& engine, const Workload& workload, const Formats& formats,
                       const Configuration& configuration, const std::vector<Transfer>& modes) {
    std::string key = fmt::format("{} {} {} {} {} {} {} ({})", program_version(), engine.devices.host().info().name,
                                  cpu_threads(), name_of(configuration.schedule), configuration.streams,
                                  configuration.pool, configuration.memory_limit, fmt::join(workload.wanted, " "));
    for (const Transfer mode : modes) key += fmt::format(" {}", name_of(mode));
    for (const SoundNode& sound : analyse(workload.pipeline, engine.catalogue, formats).nodes) {
        key += work_of(sound, engine.catalogue);
    }
    return key;
}

std::optional<Survey> load_survey(const std::string& key) {
    try {
        const Json entry = parse_json(read_file(entry_path(key), largest_entry));
        Survey survey{.devices = entry.at("devices")};
        for (const Json& way : entry.at("candidates")) {
            const Candidate& candidate = survey.candidates.emplace_back(
                Candidate{way.at("placement"), parse_transfer(way.at("transfer").get<std::string>()),
                          way.at("total_ms"), way.at("staging_ms"), way.at("init_ms"), way.at("allocate_ms")});
            for (const auto& [node, device] : candidate.placement) {
                if (!survey.devices.contains(device)) return std::nullopt;
            }
        }
        if (!survey.candidates.empty()) return survey;
    } catch (const std::exception& error) {
        write_log(LogLevel::trace, fmt::format("cost cache miss: {}", error.what()));
    }
    return std::nullopt;
}

void store_survey(const std::string& key, const Survey& survey) {
    Json entry{{"devices", survey.devices}, {"candidates", Json::array()}};
    for (const Candidate& candidate : survey.candidates) {
        entry["candidates"].push_back({{"placement", candidate.placement},
                                       {"transfer", name_of(candidate.transfer)},
                                       {"total_ms", candidate.total_ms},
                                       {"staging_ms", candidate.staging_ms},
                                       {"init_ms", candidate.init_ms},
                                       {"allocate_ms", candidate.allocate_ms}});
    }
    try {
        std::filesystem::create_directories(entry_path(key).parent_path());
        write_file(entry_path(key), json_text(entry));
    } catch (const std::runtime_error& error) {
        static std::once_flag warned;
        std::call_once(warned, [&] {
            write_log(LogLevel::warning, fmt::format("measured costs cannot be kept for next time: {}", error.what()));
        });
    }
}

}  // namespace pixelbench
