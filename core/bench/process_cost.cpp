#include "core/bench/process_cost.hpp"

#include <fmt/core.h>

#include "core/platform/scratch_folder.hpp"
#include "core/result/runs.hpp"

namespace pixelbench {
namespace {

namespace fs = std::filesystem;

/// Long enough for every thread to have allocated what it needs.
constexpr double work_ms = 100;
constexpr std::size_t most_rounds = 3;

}  // namespace

std::optional<double> time_process(const Errand& errand, const Run& run, const std::vector<std::string>& files,
                                   const Progress& progress) {
    std::error_code error;
    if (!errand.options.run_apart || !fs::is_regular_file(files.front(), error)) return std::nullopt;
    const ScratchFolder folder;
    const fs::path in = folder.path() / "in";
    const fs::path out = folder.path() / "out";
    const double item_ms = pace_of(run).median;
    const std::size_t count = std::clamp<std::size_t>(static_cast<std::size_t>(work_ms / item_ms), 1, files.size());
    fs::create_directory(in, error);
    for (std::size_t index = 0; index < count && !error; ++index) {
        const fs::path file = fs::absolute(files[index]);
        fs::create_symlink(file, in / fmt::format("{}{}", index, file.extension().string()), error);
    }
    if (error) return std::nullopt;

    Batch batch{errand.pipeline, errand.configuration, leading_input(errand.inputs).node, {}, {{in}}};
    for (const BenchInput& input : errand.inputs) {
        if (input.node != batch.input_node)
            batch.fixed_sources[input.node] = input.files.empty() ? input.name : input.files.front().path;
    }
    for (const std::string& id : errand.pipeline.ids_of(output_operation)) batch.items.front().outputs[id] = out;

    std::vector<double> samples;
    const Stopwatch all;
    const std::size_t rounds = errand.options.iterations > 0 ? 1 : most_rounds;
    while (samples.empty() ||
           (samples.size() < rounds && all.elapsed_ms() < 1000 * errand.options.time_limit_seconds)) {
        progress.throw_if_cancelled();
        const Stopwatch one;
        if (!errand.options.run_apart(batch, errand.options.encode_as)) return std::nullopt;
        samples.push_back(one.elapsed_ms());
        fs::remove_all(out, error);
    }
    return std::max(0.0, quantile(samples, 0.5) - run.total_ms.median - static_cast<double>(count - 1) * item_ms);
}

}  // namespace pixelbench
