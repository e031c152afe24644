#include "core/execute/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "core/execute/job.hpp"
#include "core/files/codecs.hpp"
#include "core/names.hpp"

namespace pixelbench {
namespace {

constexpr auto report_interval = std::chrono::milliseconds(100);

/// Up to here one thread computes an image about as soon as several would.
constexpr std::size_t small_image_bytes = 2 << 20;

std::string message_of(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
        return "out of host memory";
    } catch (const std::exception& cause) {
        return cause.what();
    }
}

void add_notes(std::vector<std::string>& all, const std::string& file, const std::vector<std::string>& notes) {
    for (const std::string& note : notes) all.push_back(fmt::format("{}: {}", file, note));
}

/// One for each device that shares the batch.
std::vector<Configuration> configurations_of(Engine& engine, const Batch& batch) {
    std::vector<Configuration> configurations;
    for (const std::string& name : batch.devices) {
        if (name == auto_device)
            throw UsageError("auto chooses the devices itself, so it cannot share a batch with others");
        const std::string& id = engine.devices.at(name).info().id;
        if (std::ranges::count(configurations, id, &Configuration::device) == 0)
            configurations.emplace_back(batch.configuration).device = id;
    }
    return configurations.empty() ? std::vector{batch.configuration} : configurations;
}

class BatchRun {
public:
    BatchRun(Engine& engine, const Batch& batch, const BatchTools& tools, const Progress& progress)
        : batch_(batch),
          tools_(tools),
          progress_(progress),
          configurations_(configurations_of(engine, batch)),
          threads_(
              std::min(std::max<std::size_t>(tools.threads > 0 ? tools.threads : cpu_threads(), configurations_.size()),
                       batch.items.size())),
          executor_(engine, batch.pipeline, {configurations_, batch.input_node, tools.settle, tools.image_bytes}),
          under_way_(threads_) {
        for (const std::string& id : batch.pipeline.ids_of(output_operation))
            save_options_[id] = save_options_of(*batch.pipeline.find(id), engine.catalogue);
    }

    BatchSummary run() {
        load_fixed_sources();
        const std::stop_callback forward(progress_.stop, [this] { stop_.request_stop(); });
        std::vector<std::jthread> threads;
        try {
            working_ = threads_;
            while (threads.size() < threads_) threads.emplace_back([this] { work(); });
            while (tell_news()) {
            }
        } catch (...) {
            stop_.request_stop();
            throw;
        }
        threads.clear();
        if (fatal_) std::rethrow_exception(fatal_);
        summary_.skipped = batch_.skipped;
        summary_.left = batch_.items.size() - summary_.done - summary_.failures.size();
        summary_.pipeline = executor_.times();
        summary_.elapsed_ms = clock_.elapsed_ms();
        return summary_;
    }

private:
    /// What became of an item.
    struct Fate {
        bool decoded = false;
        bool done = false;
        std::exception_ptr error;
        std::vector<std::string> notes;
        std::vector<std::string> warnings;
        double decode_ms = 0;
        double encode_ms = 0;
    };

    void load_fixed_sources() {
        const Stopwatch decoding;
        for (const auto& [id, source] : batch_.fixed_sources)
            add_notes(notes_, source, (fixed_[id] = tools_.load(source, {})).notes);
        summary_.decode_ms += decoding.elapsed_ms();
    }

    /// Waits a little, and calls the listeners. Returns false once the threads have ended.
    bool tell_news() {
        std::unique_lock lock(mutex_);
        news_.wait_for(lock, report_interval, [this] {
            return working_ == 0 || !notes_.empty() || told_failures_ < summary_.failures.size();
        });
        const std::vector<std::string> notes = std::exchange(notes_, {});
        const std::vector failures(summary_.failures.begin() + std::exchange(told_failures_, summary_.failures.size()),
                                   summary_.failures.end());
        const std::size_t ended = summary_.done + summary_.failures.size();
        const bool goes_on = working_ > 0;
        lock.unlock();
        if (tools_.on_note) std::ranges::for_each(notes, tools_.on_note);
        if (tools_.on_failure) std::ranges::for_each(failures, tools_.on_failure);
        const auto now = std::chrono::steady_clock::now();
        const std::size_t total = batch_.items.size();
        if (progress_.listener && (!goes_on || now >= reported_ + report_interval)) {
            reported_ = now;
            progress_.listener(static_cast<double>(ended) / static_cast<double>(total),
                               batch_pace(ended, total, clock_.elapsed_ms()));
        }
        return goes_on;
    }

    void work() {
        for (std::size_t index = started_++; index < batch_.items.size() && !stop_.stop_requested();
             index = started_++) {
            Fate fate = attempt(index, under_way_.take(1));
            // libvips keeps one record of errors for all threads, and memory may have run out for the others' sake.
            // So the cause that is reported is that of a second try, with no other file under way.
            if (fate.error && !fate.decoded && threads_ > 1) fate = attempt(index, under_way_.take_all());
            record(batch_.items[index].input, fate);
        }
        const std::scoped_lock lock(mutex_);
        --working_;
        news_.notify_one();
    }

    /// `turn` is held meanwhile.
    Fate attempt(std::size_t index, [[maybe_unused]] const Budget::Share& turn) {
        Fate fate;
        try {
            if (!stop_.stop_requested()) process(index, fate);
        } catch (const UnsupportedTransfer&) {
            stop_.request_stop();
            const std::scoped_lock lock(mutex_);
            fatal_ = std::current_exception();
        } catch (const Cancelled&) {
            return {};
        } catch (...) {
            fate.error = std::current_exception();
        }
        return fate;
    }

    void process(std::size_t index, Fate& fate) {
        const BatchItem& item = batch_.items[index];
        Executor::Item flight(executor_);
        const Stopwatch decoding;
        ImageFile input = tools_.load(item.input, [&](const Format& format) {
            const OneThread alone(threads_ > 1);
            return flight.allocate(format);
        });
        fate.decoded = true;
        fate.decode_ms = decoding.elapsed_ms() - flight.waited_ms();
        add_notes(fate.notes, item.input, input.notes);
        if (stop_.stop_requested()) return;

        Outcome outcome = compute(flight, index, std::exchange(input.image, {}));
        fate.warnings = std::move(outcome.warnings);
        const Stopwatch encoding;
        for (const auto& [id, path] : item.outputs)
            add_notes(fate.notes, path,
                      tools_.save(path, outcome.images.at(id), metadata_for(id, input), save_options_.at(id)));
        fate.encode_ms = encoding.elapsed_ms();
        fate.done = true;
    }

    Outcome compute(Executor::Item& flight, std::size_t index, Image input) {
        const std::size_t bytes = input.format().bytes();
        Images sources{{batch_.input_node, std::move(input)}};
        for (const auto& [id, file] : fixed_) sources.emplace(id, file.image);
        std::vector<std::string> wanted;
        for (const auto& [id, path] : batch_.items[index].outputs) wanted.push_back(id);
        // While every core has files of its own to come, sharing one file's rows among them would only cost.
        const bool cores_are_busy = threads_ >= static_cast<std::size_t>(cpu_threads()) &&
                                    started_ + threads_ <= batch_.items.size() &&
                                    4 * bytes * threads_ <= tools_.image_bytes;
        const OneThread alone(threads_ > 1 &&
                              (cores_are_busy || (bytes <= small_image_bytes && started_ < batch_.items.size())));
        flight.submit(sources, wanted, batch_.items.size() - index, {stop_.get_token()});
        return flight.wait();
    }

    /// That of the item's input, or else of the first fixed one, that leads to this output.
    [[nodiscard]] const ImageMetadata& metadata_for(const std::string& output, const ImageFile& input) const {
        if (!fixed_.empty() && !reaches(batch_.pipeline, batch_.input_node, output)) {
            for (const std::string& id : batch_.pipeline.ids_of(input_operation)) {
                if (reaches(batch_.pipeline, id, output)) return fixed_.at(id).metadata;
            }
        }
        return input.metadata;
    }

    void record(const std::string& input, const Fate& fate) {
        const std::scoped_lock lock(mutex_);
        summary_.decode_ms += fate.decode_ms;
        summary_.encode_ms += fate.encode_ms;
        summary_.done += fate.done ? 1 : 0;
        for (const std::string& warning : fate.warnings) {
            if (warned_.insert(warning).second) notes_.push_back(warning);
        }
        notes_.insert(notes_.end(), fate.notes.begin(), fate.notes.end());
        if (fate.error) {
            std::string message = message_of(fate.error);
            if (message.find("'" + input + "'") == std::string::npos) message = fmt::format("{}: {}", input, message);
            summary_.failures.push_back({input, message, fate.error});
        }
        if (fate.error || !notes_.empty()) news_.notify_one();
    }

    const Batch& batch_;
    const BatchTools& tools_;
    const Progress& progress_;
    const Stopwatch clock_;
    const std::vector<Configuration> configurations_;
    const std::size_t threads_;
    std::chrono::steady_clock::time_point reported_;
    std::map<std::string, ImageFile> fixed_;
    std::map<std::string, SaveOptions> save_options_;
    Executor executor_;
    Budget under_way_;
    std::stop_source stop_;
    std::atomic<std::size_t> started_ = 0;

    /// For all that follows.
    std::mutex mutex_;
    std::condition_variable news_;
    std::size_t working_ = 0;
    BatchSummary summary_;
    std::vector<std::string> notes_;
    std::set<std::string> warned_;
    std::size_t told_failures_ = 0;
    /// What would fail every file.
    std::exception_ptr fatal_;
};

void check_devices(Engine& engine, const Batch& batch) {
    const auto check = [&](const std::string& name) {
        if (!name.empty() && name != auto_device) engine.devices.at(name);
    };
    if (batch.devices.empty()) check(batch.configuration.device);
    for (const Node& node : batch.pipeline.nodes) {
        const auto leads_to = [&](const auto& output) { return reaches(batch.pipeline, node.id, output.first); };
        const bool computes = !node.bypass && node.op != input_operation && node.op != output_operation;
        if (node.device.empty() || !computes || std::ranges::none_of(batch.items.front().outputs, leads_to)) continue;
        try {
            check(node.device);
        } catch (const Error& error) {
            throw Error(fmt::format("node '{}': {}", node.id, error.what()));
        }
    }
}

}  // namespace

BatchSummary run_batch(Engine& engine, const Batch& batch, const BatchTools& tools, const Progress& progress) {
    if (batch.items.empty()) return {.skipped = batch.skipped};
    if (batch.items.size() > 1) check_devices(engine, batch);
    start_codecs();
    return BatchRun(engine, batch, tools, progress).run();
}

SaveOptions save_options_of(const Node& output, const Catalogue& catalogue) {
    const Arguments arguments(catalogue.at(output_operation).parameters, output.params);
    constexpr std::array<std::string_view, 3> names{"auto", "444", "420"};
    return {arguments.integer("quality"), parse_name<Subsampling>(arguments.text("subsampling"), names, "subsampling")};
}

std::string batch_pace(std::size_t ended, std::size_t total, double elapsed_ms) {
    std::string text = fmt::format("{} of {}", ended, total);
    if (ended == 0 || elapsed_ms <= 0) return text;
    const double rate = static_cast<double>(ended) * 1000 / elapsed_ms;
    text += rate >= 1 ? fmt::format(", {:.1f} files/s", rate) : fmt::format(", {:.1f} s a file", 1 / rate);
    const auto seconds = static_cast<long>(std::ceil(static_cast<double>(total - ended) / rate));
    if (seconds < 3600) return text + fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
    return text + fmt::format(", {}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace pixelbench
