#include "core/bench/file_runs.hpp"

#include <fmt/core.h>

#include "core/bench/file_trip.hpp"
#include "core/bench/trial.hpp"
#include "core/execute/fitting.hpp"

namespace pixelbench {
namespace {

/// None if a device's codec gives up, which `codecs` then knows.
std::optional<Run> try_measuring(Engine& engine, const Pipeline& pipeline, std::string_view file,
                                 const Configuration& configuration, CodecChoice& codecs, const BenchOptions& options,
                                 const Progress& progress) try {
    const FileTrip trip(engine, pipeline, file, configuration, codecs);
    Trial trial(engine, trip.plan(), trip.sources(), configuration, options, &trip);
    trial.start(progress);
    if (!codecs.accepts(engine, trial.job().outcome())) return std::nullopt;
    while (trial.completion() < 1) trial.sample(progress);
    for (const std::string& warning : codecs.warnings) trial.warn(warning);
    if (!codecs.decoder_reason.empty()) trial.warn(fmt::format("decoded on the CPU ({})", codecs.decoder_reason));
    if (!codecs.encoder_reason.empty()) trial.warn(fmt::format("encoded on the CPU ({})", codecs.encoder_reason));
    return trial.finish();
} catch (const CodecTooLarge&) {
    codecs.give_up(beyond_memory);
    return std::nullopt;
}

}  // namespace

std::vector<Run> measure_files(Engine& engine, const Pipeline& pipeline, std::string_view file,
                               const std::vector<Configuration>& configurations, const BenchOptions& options,
                               const Progress& progress) {
    std::vector<Run> runs;
    for (const Configuration& configuration : configurations) {
        CodecChoice codecs;
        std::optional<Run> run;
        while (!run) run = try_measuring(engine, pipeline, file, configuration, codecs, options, progress);
        runs.push_back(std::move(*run));
    }
    return runs;
}

}  // namespace pixelbench
