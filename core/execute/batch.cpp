#include "core/execute/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "core/execute/job.hpp"
#include "core/files/codecs.hpp"

namespace pixelbench {
namespace {

constexpr auto report_interval = std::chrono::milliseconds(100);

/// An item on its way. One thread at a time holds it.
struct Parcel {
    const BatchItem* item = nullptr;
    /// It was started with no other under way, and none starts until it is decoded.
    bool alone = false;
    /// Whether it is past decoding and the pipeline.
    bool computed = false;
    ImageFile input;
    Images results;
    std::vector<std::string> notes;
    std::exception_ptr error;
    /// What its last turn on a codec thread took.
    double codec_ms = 0;
};
using ParcelPointer = std::unique_ptr<Parcel>;

/// Threads that take parcels, do one thing to each, and hand them back.
class CodecThreads {
public:
    CodecThreads(std::size_t count, const std::function<void(Parcel&)>& work) {
        for (std::size_t index = 0; index < count; ++index) {
            threads_.emplace_back([this, work](const std::stop_token& stop) { serve(stop, work); });
        }
    }

    /// Encoding goes first, since it frees memory.
    void give(ParcelPointer parcel) {
        const std::scoped_lock lock(mutex_);
        waiting_.insert(parcel->computed ? first_to_decode() : waiting_.end(), std::move(parcel));
        given_.notify_one();
    }

    /// Null if none has come back within the report interval.
    ParcelPointer take() {
        std::unique_lock lock(mutex_);
        const bool any = returned_.wait_for(lock, report_interval, [this] { return !served_.empty(); });
        return any ? pop(served_) : nullptr;
    }

    /// Drops the parcels that no thread has begun, and returns their number.
    std::size_t drop_waiting() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(waiting_, {}).size();
    }

private:
    using Queue = std::deque<ParcelPointer>;

    static ParcelPointer pop(Queue& queue) {
        ParcelPointer parcel = std::move(queue.front());
        queue.pop_front();
        return parcel;
    }

    Queue::iterator first_to_decode() {
        return std::ranges::find_if(waiting_, [](const ParcelPointer& parcel) { return !parcel->computed; });
    }

    void serve(const std::stop_token& stop, const std::function<void(Parcel&)>& work) {
        std::unique_lock lock(mutex_);
        while (given_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
            ParcelPointer parcel = pop(waiting_);
            lock.unlock();
            const Stopwatch clock;
            try {
                work(*parcel);
            } catch (...) {
                parcel->error = std::current_exception();
            }
            parcel->codec_ms = clock.elapsed_ms();
            lock.lock();
            served_.push_back(std::move(parcel));
            returned_.notify_one();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any given_;
    std::condition_variable returned_;
    Queue waiting_;
    Queue served_;
    /// Last, so that they end before what they use.
    std::vector<std::jthread> threads_;
};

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

class BatchRun {
public:
    BatchRun(Engine& engine, const Batch& batch, const BatchTools& tools, const Progress& progress)
        : batch_(batch),
          tools_(tools),
          progress_(progress),
          threads_(tools.threads > 0 ? tools.threads : cpu_threads()),
          jobs_(engine, batch.pipeline, batch.configuration, tools.planner),
          codecs_(std::min(threads_, batch.items.size()),
                  [this](Parcel& parcel) { parcel.computed ? encode(parcel) : decode(parcel); }) {}

    BatchSummary run() {
        load_fixed_sources();
        while (true) {
            if (progress_.stop.stop_requested()) {
                under_way_ -= codecs_.drop_waiting();
            } else {
                start_items();
            }
            if (under_way_ == 0) break;
            if (ParcelPointer parcel = codecs_.take()) advance(std::move(parcel));
            report();
        }
        summary_.skipped = batch_.skipped;
        summary_.left = batch_.items.size() - ended();
        summary_.pipeline = jobs_.times();
        summary_.elapsed_ms = clock_.elapsed_ms();
        return summary_;
    }

private:
    [[nodiscard]] std::size_t ended() const { return summary_.done + summary_.failures.size(); }

    void tell(const std::vector<std::string>& notes) const {
        if (tools_.on_note) std::ranges::for_each(notes, tools_.on_note);
    }

    void load_fixed_sources() {
        const Stopwatch decoding;
        std::vector<std::string> notes;
        for (const auto& [id, source] : batch_.fixed_sources) {
            add_notes(notes, source, (fixed_[id] = tools_.load(source)).notes);
        }
        summary_.decode_ms += decoding.elapsed_ms();
        tell(notes);
    }

    /// A file for each thread, one in the pipeline and one that waits, so that no thread idles.
    [[nodiscard]] bool has_room() const {
        if (under_way_ == 0) return true;
        // Until one file has shown its size, a second might not fit.
        if (threads_ == 1 || largest_bytes_ == 0 || decoding_alone_) return false;
        return under_way_ < threads_ + 2 && (under_way_ + 1) * largest_bytes_ <= tools_.image_bytes;
    }

    void start_items() {
        const auto start = [this](const BatchItem* item, bool alone) {
            ++under_way_;
            decoding_alone_ = alone;
            codecs_.give(std::make_unique<Parcel>(Parcel{.item = item, .alone = alone}));
        };
        if (!to_retry_.empty()) {
            if (under_way_ > 0) return;
            start(to_retry_.front(), true);
            to_retry_.pop_front();
        }
        while (started_ < batch_.items.size() && has_room()) {
            start(&batch_.items[started_++], threads_ == 1 || largest_bytes_ == 0);
        }
    }

    void decode(Parcel& parcel) const {
        parcel.input = tools_.load(parcel.item->input);
        add_notes(parcel.notes, parcel.item->input, parcel.input.notes);
    }

    void encode(Parcel& parcel) const {
        for (const auto& [id, path] : parcel.item->outputs) {
            add_notes(parcel.notes, path, tools_.save(path, parcel.results.at(id), metadata_for(id, parcel)));
        }
        parcel.results.clear();
    }

    /// That of the item's input, or else of the first fixed one, that leads to this output.
    [[nodiscard]] const ImageMetadata& metadata_for(const std::string& output, const Parcel& parcel) const {
        if (!reaches(batch_.pipeline, batch_.input_node, output)) {
            for (const std::string& id : batch_.pipeline.ids_of(input_operation)) {
                if (reaches(batch_.pipeline, id, output)) return fixed_.at(id).metadata;
            }
        }
        return parcel.input.metadata;
    }

    void advance(ParcelPointer parcel) {
        (parcel->computed ? summary_.encode_ms : summary_.decode_ms) += parcel->codec_ms;
        if (parcel->computed) return finish(*parcel);
        if (parcel->alone) decoding_alone_ = false;
        if (progress_.stop.stop_requested()) {
            --under_way_;
        } else if (parcel->error && !parcel->alone) {
            // libvips keeps one record of errors for all threads, and memory may have run out for the others' sake.
            // So the cause that is reported is that of a second try, with no other file under way.
            to_retry_.push_back(parcel->item);
            --under_way_;
        } else {
            if (!parcel->error) compute(*parcel);
            ++processed_;
            if (parcel->computed) return codecs_.give(std::move(parcel));
            if (parcel->error) return finish(*parcel);
            --under_way_;
        }
    }

    /// Leaves the parcel computed, or with an error, or if it is cancelled, neither.
    void compute(Parcel& parcel) {
        Images sources{{batch_.input_node, std::exchange(parcel.input.image, {})}};
        std::size_t bytes = sources.begin()->second.format().bytes();
        for (const auto& [id, file] : fixed_) sources.emplace(id, file.image);
        std::vector<std::string> wanted;
        wanted.reserve(parcel.item->outputs.size());
        for (const auto& [id, path] : parcel.item->outputs) wanted.push_back(id);
        try {
            Outcome outcome = jobs_.run(sources, wanted, batch_.items.size() - processed_, {progress_.stop});
            std::erase_if(outcome.warnings, [this](const auto& warning) { return !warned_.insert(warning).second; });
            tell(outcome.warnings);
            parcel.results = std::move(outcome.images);
            parcel.computed = true;
        } catch (const UnsupportedTransfer&) {
            throw;
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception&) {
            parcel.error = std::current_exception();
        }
        for (const auto& [id, image] : parcel.results) bytes += image.format().bytes();
        largest_bytes_ = std::max(largest_bytes_, bytes);
    }

    void finish(const Parcel& parcel) {
        --under_way_;
        tell(parcel.notes);
        if (!parcel.error) {
            ++summary_.done;
            return;
        }
        const std::string& input = parcel.item->input;
        std::string message = message_of(parcel.error);
        if (message.find("'" + input + "'") == std::string::npos) message = fmt::format("{}: {}", input, message);
        summary_.failures.push_back({input, message, parcel.error});
        if (tools_.on_failure) tools_.on_failure(summary_.failures.back());
    }

    void report() {
        const auto now = std::chrono::steady_clock::now();
        const std::size_t total = batch_.items.size();
        if (!progress_.listener || (now < reported_ + report_interval && ended() < total)) return;
        reported_ = now;
        progress_.listener(static_cast<double>(ended()) / static_cast<double>(total),
                           batch_pace(ended(), total, clock_.elapsed_ms()));
    }

    const Batch& batch_;
    const BatchTools& tools_;
    const Progress& progress_;
    const std::size_t threads_;
    const Stopwatch clock_;
    std::chrono::steady_clock::time_point reported_;
    std::map<std::string, ImageFile> fixed_;
    BatchJobs jobs_;
    BatchSummary summary_;
    std::set<std::string> warned_;

    std::size_t started_ = 0;
    std::size_t under_way_ = 0;
    /// Those that the pipeline has seen or will never see.
    std::size_t processed_ = 0;
    std::deque<const BatchItem*> to_retry_;
    bool decoding_alone_ = false;
    /// Of one item's input and results together.
    std::size_t largest_bytes_ = 0;

    /// Last, so that its threads end before what they use.
    CodecThreads codecs_;
};

void check_devices(Engine& engine, const Batch& batch) {
    const auto check = [&](const std::string& name) {
        if (!name.empty() && name != "auto") engine.devices.at(name);
    };
    check(batch.configuration.device);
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
