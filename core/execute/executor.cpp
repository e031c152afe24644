#include "core/execute/executor.hpp"
#include "core/device/cpu/parallel.hpp"
#include "core/execute/job.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace pixelbench {
namespace {

/// A folder may hold as many sizes as files. An idle job holds no image, but may keep constants.
constexpr std::size_t most_idle_jobs = 256;
constexpr std::size_t most_idle_bytes = 128 << 20;
/// Pooled memory is touched at once, and a file's header may promise far more than the file holds.
constexpr std::size_t largest_pooled_input = 512 << 20;

/// The pixels to a power of two: within that, the same devices win.
std::string size_class(const Workload& workload) {
    std::string text;
    for (const auto& [id, image] : workload.sources) {
        const Format& format = image.format();
        text +=
            fmt::format("{} {} {};", std::lround(std::log2(format.pixels())), format.channels, name_of(format.type));
    }
    for (const std::string& id : workload.wanted) text += fmt::format("{} {}", id.size(), id);
    return text;
}

std::size_t constant_bytes(const Job& job) {
    std::size_t bytes = 0;
    for (const Slot& slot : job.script().slots.all()) bytes += slot.buffer.memory ? slot.bytes : 0;
    return bytes;
}

/// The device whose pinned memory the job uploads that node's image from, if any.
Device* uploader_of(const Job& job, const std::string& node) {
    const auto source = job.plan().sources.find(node);
    for (const Slot& slot : job.script().slots.all()) {
        if (source != job.plan().sources.end() && slot.source == source->second && slot.kind == MemoryKind::pinned)
            return slot.device;
    }
    return nullptr;
}

}  // namespace

struct Executor::Lane {
    Configuration configuration;
    int in_flight = 0;
    std::size_t begun = 0;
    /// That of its latest job.
    Device* uploader = nullptr;
    /// By class of size.
    std::map<std::string, Configuration> settled;
};

struct Executor::Idle {
    const Lane* lane = nullptr;
    Formats formats;
    std::vector<std::string> wanted;
    std::size_t bytes = 0;
    std::unique_ptr<Job> job;
};

Executor::Executor(Engine& engine, const Pipeline& pipeline, Options options)
    : engine_(engine),
      pipeline_(pipeline),
      options_(std::move(options)),
      input_room_(options_.host_bytes / 2),
      working_room_(options_.host_bytes / 2),
      running_(SIZE_MAX) {
    for (const Configuration& configuration : options_.configurations) lanes_.push_back({configuration});
}

Executor::~Executor() = default;

ExecutorTimes Executor::times() const {
    const std::scoped_lock lock(mutex_);
    return times_;
}

Configuration Executor::settled(Lane& lane, const Workload& workload, std::size_t items, const Progress& progress) {
    if (lane.configuration.device != auto_device || !options_.settle) return lane.configuration;
    const std::scoped_lock lock(settling_);
    const std::string key = size_class(workload);
    if (!lane.settled.contains(key)) {
        const Budget::Share quiet = running_.take_all();
        const OneThread alone(false);
        lane.settled.emplace(key, options_.settle(engine_, workload, lane.configuration, items, progress));
    }
    return lane.settled.at(key);
}

std::unique_ptr<Job> Executor::take_idle(const Lane& lane, const Formats& formats,
                                         const std::vector<std::string>& wanted) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(idle_, [&](const Idle& idle) {
        return idle.lane == &lane && idle.formats == formats && idle.wanted == wanted;
    });
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Job> job = std::move(found->job);
    idle_.erase(found);
    return job;
}

void Executor::keep(Idle idle) {
    std::list<Idle> dropped;
    const std::scoped_lock lock(mutex_);
    idle_.push_front(std::move(idle));
    auto end = std::next(idle_.begin());
    for (std::size_t count = 1, bytes = 0; end != idle_.end() && count < most_idle_jobs; ++end, ++count) {
        bytes += end->bytes;
        if (bytes > most_idle_bytes) break;
    }
    dropped.splice(dropped.end(), idle_, end, idle_.end());
}

Budget& Executor::room_on(Device& device) {
    const std::scoped_lock lock(mutex_);
    if (!device_room_.contains(&device)) {
        // Without a limit, pooled buffers may be up to twice as large as asked.
        const std::size_t limit = lanes_.front().configuration.memory_limit;
        device_room_.try_emplace(&device, std::min(limit > 0 ? limit : SIZE_MAX, device.usable_bytes() / 2));
    }
    return device_room_.at(&device);
}

Executor::Item::Item(Executor& executor) : executor_(executor) {
    const std::scoped_lock lock(executor.mutex_);
    // A faster device gets rid of its items sooner, and so gets more.
    lane_ = &*std::ranges::min_element(executor.lanes_, {},
                                       [](const Lane& lane) { return std::pair(lane.in_flight, lane.begun); });
    ++lane_->in_flight;
    ++lane_->begun;
}

Executor::Item::~Item() {
    leave_lane();
}

void Executor::Item::leave_lane() {
    const std::scoped_lock lock(executor_.mutex_);
    if (lane_ != nullptr) --std::exchange(lane_, nullptr)->in_flight;
}

Image Executor::Item::allocate(const Format& format) {
    check_size(format.width, format.height);
    const Stopwatch waiting;
    input_room_.reset();
    input_room_ = executor_.input_room_.take(format.bytes());
    waited_ms_ += waiting.elapsed_ms();
    if (format.bytes() > largest_pooled_input || !lane_->configuration.pool) return Image(format);
    Device* uploader = nullptr;
    {
        const std::scoped_lock lock(executor_.mutex_);
        uploader = lane_->uploader;
    }
    if (uploader != nullptr && format.bytes() < uploader->info().max_allocation_bytes / 2)
        return {format, uploader->acquire(MemoryKind::pinned, format.bytes())};
    return {format, executor_.engine_.devices.host().acquire(MemoryKind::pageable, format.bytes())};
}

void Executor::Item::submit(const Images& sources, const std::vector<std::string>& wanted, std::size_t items_left,
                            const Progress& progress) {
    const Stopwatch planning;
    formats_ = formats_of(sources);
    wanted_ = wanted;
    // A job is not idle while it runs, so one that fails is not used again.
    job_ = executor_.take_idle(*lane_, formats_, wanted);
    if (!job_) {
        Engine& engine = executor_.engine_;
        const Configuration configuration =
            executor_.settled(*lane_, {executor_.pipeline_, sources, wanted}, items_left, progress);
        job_ = std::make_unique<Job>(
            engine.devices, make_plan(engine, executor_.pipeline_, formats_, configuration, wanted), configuration);
        outcome_.warnings = job_->script().warnings;
    }
    {
        const std::scoped_lock lock(executor_.mutex_);
        lane_->uploader = uploader_of(*job_, executor_.options_.input_node);
    }
    setup_ms_ = planning.elapsed_ms();

    const Slots& slots = job_->script().slots;
    working_room_ = executor_.working_room_.take(slots.host_bytes());
    // In one order for all items, so that none holds what another waits for while waiting for it in turn.
    for (Device* device : std::set(job_->devices().begin(), job_->devices().end())) {
        if (!device->on_host()) device_room_.push_back(executor_.room_on(*device).take(slots.device_bytes(*device)));
    }
    device_room_.push_back(executor_.running_.take(1));
    const Stopwatch allocating;
    job_->borrow(sources);
    job_->allocate();
    setup_ms_ += allocating.elapsed_ms();
    running_ = {};
    job_->load(sources);
    fence_ = std::make_unique<Fence>(job_->submit(Job::Mode::plain, progress));
}

Outcome Executor::Item::wait() {
    std::vector<Span> spans = fence_->wait().spans;
    const double run_ms = running_.elapsed_ms();
    outcome_.images = job_->results();
    job_->unload();
    // Results in unified memory still count against the device.
    const auto holds_device = [](const auto& result) {
        return result.second.memory() && takes_device_memory(result.second.memory()->kind);
    };
    device_room_.resize(std::ranges::any_of(outcome_.images, holds_device) ? device_room_.size() - 1 : 0);
    for (const Step& step : job_->plan().steps) {
        for (const std::string& node : step.nodes) outcome_.placement[node] = step.device;
    }
    std::erase_if(spans, [](const Span& span) { return span.phase != Phase::compute; });
    const double compute_ms = covered_ms(std::move(spans));
    {
        const std::scoped_lock lock(executor_.mutex_);
        ExecutorTimes& times = executor_.times_;
        times.setup_ms += setup_ms_;
        times.compute_ms += compute_ms;
        times.transfer_ms += std::max(run_ms - compute_ms, 0.0);
        for (const Device* device : job_->devices()) ++times.devices[device->info().id];
    }
    fence_.reset();
    const std::size_t bytes = constant_bytes(*job_);
    executor_.keep({lane_, std::move(formats_), std::move(wanted_), bytes, std::move(job_)});
    leave_lane();
    return std::move(outcome_);
}

}  // namespace pixelbench
