#include "core/bench/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <set>

#include "core/bench/ceilings.hpp"
#include "core/bench/file_runs.hpp"
#include "core/bench/machine.hpp"
#include "core/bench/trial.hpp"
#include "core/bench/verify.hpp"
#include "core/files/image_file.hpp"
#include "core/files/jpeg.hpp"
#include "core/graph/code.hpp"
#include "core/judge/findings.hpp"
#include "core/log.hpp"
#include "core/place/placement.hpp"
#include "core/platform/storage.hpp"

namespace pixelbench {
namespace {

std::string label(const Configuration& configuration) {
    if (configuration.device == host_device) return fmt::format("cpu, {}", name_of(configuration.schedule));
    return fmt::format("{}, {}, {}", configuration.device, name_of(configuration.schedule),
                       name_of(configuration.transfer));
}

std::vector<Configuration> list_configurations(Engine& engine, const Pipeline& pipeline, const BenchOptions& options) {
    std::vector<std::string> devices;
    if (options.devices.empty()) {
        for (const DeviceInfo& info : engine.devices.infos()) devices.push_back(info.id);
    }
    for (const std::string& name : options.devices) {
        const std::string id = name == auto_device ? name : engine.devices.at(name).info().id;
        if (std::ranges::find(devices, id) == devices.end()) devices.push_back(id);
    }
    // Last, or the kernels that it compiles while it chooses would be missing from the others' cold starts.
    if (std::erase(devices, auto_device) > 0) devices.emplace_back(auto_device);
    const bool placed_on_gpu = std::ranges::any_of(pipeline.nodes, [&](const Node& node) {
        return node.device.starts_with("cuda") || node.device.starts_with("opencl") || code_of(node, engine.catalogue);
    });
    std::vector<Configuration> configurations;
    for (const std::string& device : devices) {
        for (const Schedule schedule : options.schedules) {
            for (const Transfer transfer : options.transfers) {
                configurations.push_back({device, schedule, transfer, options.streams, options.pool});
                // With no GPU involved, the transfer modes are all the same.
                if (device == host_device && !placed_on_gpu) break;
                if (device == auto_device && options.auto_transfer) break;
            }
        }
    }
    return configurations;
}

class Benchmark {
public:
    Benchmark(Engine& engine, const Pipeline& pipeline, const std::vector<BenchInput>& inputs,
              const BenchOptions& options, const Progress& progress)
        : engine_(engine),
          options_(options),
          progress_(progress),
          configurations_(list_configurations(engine, pipeline, options)),
          result_{.pipeline = pipeline} {
        if (inputs.size() == 1 && is_jpeg_ending(options.encode_as)) path_ = inputs.front().path;
        for (const BenchInput& input : inputs) {
            sources_[input.node] = input.image;
            decode_ms_ += input.decode_ms;
            result_.inputs.push_back({input.node, input.name, input.image.format()});
            if (options.thumbnail) result_.thumbnails.push_back({input.node, options.thumbnail(input.image)});
        }
    }

    Result measure() && {
        engine_.devices.host().probes().disturbances();
        for (const Configuration& configuration : configurations_) admit(configuration);
        sample_together();
        if (result_.runs.empty() && !result_.unsupported.empty()) throw Error(result_.unsupported.front().reason);
        measure_from_file();
        if (options_.ceilings) measure_ceilings();
        result_.machine = describe_machine(engine_.devices, used_);
        if (options_.devices.empty()) result_.machine.unavailable = engine_.devices.unavailable();
        result_.findings = findings_of(result_);
        return std::move(result_);
    }

private:
    void report(const std::string& activity) const {
        auto done = static_cast<double>(result_.runs.size());
        for (const Trial& trial : trials_) done += trial.completion();
        progress_.report(done / static_cast<double>(configurations_.size() + 1), activity);
    }

    /// Whether the trials' buffers together take more than a third of some device's memory, or of the host's.
    [[nodiscard]] bool crowded() const {
        std::map<const Device*, std::size_t> bytes;
        for (const Trial& trial : trials_) {
            const Slots& slots = trial.job().script().slots;
            bytes[&engine_.devices.host()] += slots.host_bytes();
            for (const Device* device : trial.job().devices()) bytes[device] += slots.device_bytes(*device);
        }
        return std::ranges::any_of(bytes,
                                   [](const auto& use) { return use.second > use.first->info().memory_bytes / 3; });
    }

    void admit(Configuration configuration) {
        report("preparing " + label(configuration));
        const auto add_trial = [&] {
            trials_.emplace_back(engine_, make_plan(engine_, result_.pipeline, formats_of(sources_), configuration),
                                 sources_, configuration, options_);
        };
        try {
            configuration = place(engine_, {result_.pipeline, sources_}, configuration,
                                  {.choose_transfer = options_.auto_transfer, .emulated_devices = true},
                                  {progress_.stop, [this](double, const std::string& activity) { report(activity); }});
            add_trial();
        } catch (const UnsupportedTransfer& error) {
            const auto same = [&](const Unsupported& known) {
                return known.device == configuration.device && known.transfer == configuration.transfer;
            };
            if (std::ranges::none_of(result_.unsupported, same)) {
                result_.unsupported.push_back({configuration.device, configuration.transfer, error.what()});
            }
            return;
        }
        if (trials_.size() > 1 && crowded()) {
            trials_.pop_back();
            sample_together();
            add_trial();
        }
        Trial& trial = trials_.back();
        trial.start(progress_);
        check_output(trial, configuration);
        for (Device* device : trial.job().devices()) {
            if (std::ranges::find(used_, device) == used_.end()) used_.push_back(device);
        }
    }

    /// Holds each configuration's images to the first one's, which are also what encoding is timed on.
    void check_output(Trial& trial, const Configuration& configuration) {
        if (expected_.empty()) {
            expected_from_ = label(configuration);
            tolerances_ = accumulated_tolerances(analyse(result_.pipeline, engine_.catalogue, formats_of(sources_)),
                                                 engine_.catalogue);
        }
        for (const auto& [id, image] : trial.job().results()) {
            if (!expected_.contains(id)) {
                expected_[id] = image.clone();
                const Stopwatch watch;
                if (!options_.encode_as.empty()) encode_image(expected_[id], options_.encode_as);
                encode_ms_ += options_.encode_as.empty() ? 0 : watch.elapsed_ms();
                if (options_.thumbnail) result_.thumbnails.push_back({id, options_.thumbnail(image)});
                continue;
            }
            const Difference found = difference(expected_[id], image);
            if (found.largest > allowance(tolerances_.at(id), expected_[id])) {
                trial.warn(fmt::format("output '{}' differs from that of {} in {} pixels, by up to {:.4g}", id,
                                       expected_from_, found.differing_pixels, found.largest));
            }
        }
    }

    /// Configurations take turns, so that drift in clocks, heat or load falls on all alike.
    void sample_together() {
        for (bool more = true; more;) {
            more = false;
            for (Trial& trial : trials_) {
                if (trial.completion() >= 1) continue;
                report("measuring");
                trial.sample(progress_);
                for (const std::string& load : engine_.devices.host().probes().disturbances()) trial.warn(load);
                more = true;
            }
        }
        for (Trial& trial : trials_) {
            Run& run = result_.runs.emplace_back(trial.finish());
            run.decode_ms = decode_ms_;
            run.encode_ms = encode_ms_;
            write_log(LogLevel::debug, fmt::format("{}: {:.3f} ms", label({run.device, run.schedule, run.transfer}),
                                                   run.total_ms.median));
        }
        trials_.clear();
    }

    /// Once on each device, with the last schedule and the first transfer mode that were asked for.
    void measure_from_file() {
        std::string buffer;
        const std::optional<std::string_view> file = read_file_starting(path_, jpeg_signature, buffer);
        if (!file) return;
        std::vector<Configuration> chosen;
        for (const Run& run : result_.runs) {
            if (run.device == auto_device || run.schedule != options_.schedules.back() ||
                std::ranges::count(chosen, run.device, &Configuration::device) > 0) {
                continue;
            }
            // A driver that is really the CPU would compile and decode for long, and tell nothing about a GPU.
            const bool is_emulated = run.device != host_device && !engine_.devices.at(run.device).info().is_gpu;
            if (!is_emulated || !options_.devices.empty())
                chosen.push_back({run.device, run.schedule, run.transfer, options_.streams, options_.pool});
        }
        if (chosen.empty()) return;
        report("measuring from file to file");
        try {
            result_.scenarios.push_back(
                {file_end, file_end, measure_files(engine_, result_.pipeline, *file, chosen, options_, progress_)});
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            result_.runs.front().warnings.push_back(fmt::format("not measured from file to file: {}", error.what()));
        }
    }

    void measure_ceilings() {
        std::set<Transfer> copied;
        for (const Run& run : result_.runs) {
            if (!is_shared(host_memory(run.transfer)))
                copied.insert(run.transfer == Transfer::streams ? Transfer::pinned : run.transfer);
        }
        for (Device* device : used_) {
            report("measuring the ceilings of " + device->info().id);
            device->trim();
            Ceilings& ceilings = result_.ceilings.emplace_back(measure_rates(*device));
            if (device->on_host()) continue;
            for (const Transfer transfer : copied) {
                ceilings.transfers.push_back(time_transfer(*device, transfer, ceiling_bytes(*device) / 2));
            }
        }
    }

    Engine& engine_;
    const BenchOptions& options_;
    const Progress& progress_;
    std::vector<Configuration> configurations_;
    Result result_;
    Images sources_;
    /// Empty unless the outputs are to be JPEG files too.
    std::string path_;
    std::list<Trial> trials_;
    std::vector<Device*> used_;
    Images expected_;
    std::string expected_from_;
    std::map<std::string, double> tolerances_;
    double decode_ms_ = 0;
    double encode_ms_ = 0;
};

}  // namespace

Result benchmark(Engine& engine, const Pipeline& pipeline, const std::vector<BenchInput>& inputs,
                 const BenchOptions& options, const Progress& progress) {
    return Benchmark(engine, pipeline, inputs, options, progress).measure();
}

}  // namespace pixelbench
