#include "core/execute/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/device/cpu/cpu_device.hpp"
#include "core/device/recorder.hpp"
#include "core/execute/strips.hpp"

namespace pixelbench {
namespace {

/// Collects the commands of one whole stage.
class StageRecorder : public Recorder {
public:
    StageRecorder(Script& script, int step, Device& on, std::vector<View> from, const View& to)
        : Recorder(on, std::move(from), to), script_(script), step_(step) {}

    const Buffer* scratch(std::size_t bytes) override {
        scratch_slots.push_back(&script_.slots.take(device, device.working_memory(), bytes, step_));
        return &scratch_slots.back()->buffer;
    }
    const Buffer* constant(const std::vector<float>& numbers) override {
        return &script_.constants.emplace_back(device.constant(numbers));
    }
    void add(Work work) override { works.push_back(std::move(work)); }
    void warn(const std::string& text) override { warnings.insert(text); }

    std::vector<Slot*> scratch_slots;
    std::vector<Work> works;
    std::set<std::string> warnings;

private:
    Script& script_;
    int step_;
};

/// Writes the script segment by segment. A segment is one step, or a run of steps that go through the same strips.
class Writer {
public:
    Writer(const Plan& plan, DeviceList& devices, const Configuration& configuration, int strip_rows)
        : plan_(plan),
          devices_(devices),
          configuration_(configuration),
          strip_rows_(strip_rows),
          host_kind_(host_memory(configuration.transfer)),
          streaming_(configuration.transfer == Transfer::streams) {
        for (const auto& source : plan.sources) sources_.insert(source.second);
        for (const auto& result : plan.results) results_.insert(result.second);
        for (int index = 0; index < std::ssize(plan.steps); ++index) {
            const Step& step = plan.steps[index];
            const bool on_cpu = step.device == "cpu";
            for (const int input : on_cpu ? step.inputs : step.uploads) last_host_read_[input] = index;
            for (const int input : step.uploads) first_uploader_.try_emplace(input, &devices.at(step.device));
            for (const int input : step.inputs) {
                if (!on_cpu && !uploads(step, input)) last_resident_read_[{input, step.device}] = index;
            }
        }
    }

    Script write() && {
        for (int first = 0; first < std::ssize(plan_.steps);) {
            Device& device = devices_.at(plan_.steps[first].device);
            if (&device != device_) leave_device();
            device_ = &device;
            const int end = segment_end(first);
            write_segment(first, end);
            for (int index = first; index < end; ++index) release_host_inputs(index);
            if (is_shared(host_kind_) && configuration_.schedule == Schedule::roundtrip) leave_device();
            first = end;
        }
        leave_device();
        return std::move(script_);
    }

private:
    /// A value as the current segment sees it.
    struct Held {
        Slot* slot = nullptr;
        RowRange rows;
    };

    static bool uploads(const Step& step, int value) {
        return std::ranges::find(step.uploads, value) != step.uploads.end();
    }
    [[nodiscard]] bool on_gpu() const { return device_->queues() != nullptr; }
    [[nodiscard]] RowRange all_rows(int value) const { return {0, plan_.values[value].height}; }
    [[nodiscard]] int height_of(int step) const { return plan_.values[plan_.steps[step].output()].height; }

    [[nodiscard]] std::span<const Step> steps_of(int first, int end) const {
        return std::span(plan_.steps).subspan(first, end - first);
    }

    [[nodiscard]] bool is_stripped(int step) const {
        const bool asked = streaming_ || (strip_rows_ > 0 && !is_shared(host_kind_));
        return asked && on_gpu() && runs_in_strips(plan_.steps[step]);
    }

    [[nodiscard]] int segment_end(int first) const {
        int end = first + 1;
        while (is_stripped(first) && configuration_.schedule != Schedule::roundtrip && end < std::ssize(plan_.steps) &&
               plan_.steps[end].device == plan_.steps[first].device && is_stripped(end) &&
               height_of(end) == height_of(first)) {
            ++end;
        }
        return end;
    }

    [[nodiscard]] int strip_count(int first, int end) const {
        if (!is_stripped(first)) return 1;
        const int height = height_of(first);
        int count = strip_rows_ > 0 ? divide_up(height, strip_rows_) : 1;
        if (!streaming_) return count;
        int halo = 0;
        for (const auto& [value, rows] : rows_needed(steps_of(first, end), {0, 0}, height)) {
            halo = std::max(halo, rows.end);
        }
        // Two strips a stream keep the tail short, in which nothing overlaps; halos must not outweigh the strips.
        return std::max(count, std::min(2 * configuration_.streams, height / (2 * halo + 1)));
    }

    Action& add(Action::Kind kind, Phase phase, int step, Work work = {}) {
        return script_.actions.emplace_back(Action{kind, device_, phase, step, queue_, std::move(work)});
    }

    /// On the device's queue if it has one. With several queues, each phase keeps its order from strip to strip, so
    /// that no span includes a wait for the engine that the strip before is using.
    Action& add_to_device(Phase phase, int step, Work work = {}) {
        Action& action = add(on_gpu() ? Action::Kind::queued : Action::Kind::immediate, phase, step, std::move(work));
        const int position = static_cast<int>(script_.actions.size()) - 1;
        const auto [previous, is_first] = last_of_phase_.try_emplace(phase, position);
        if (script_.actions[previous->second].queue != queue_) action.after = previous->second;
        previous->second = position;
        action.blocks = overlapping_ || (phase != Phase::compute && host_kind_ == MemoryKind::pageable);
        return action;
    }

    void barrier() {
        if (!last_of_phase_.empty() && on_gpu()) add(Action::Kind::barrier, Phase::compute, -1);
        last_of_phase_.clear();
    }

    /// Devices take turns, so that whatever comes next may read and reuse host memory.
    void leave_device() {
        if (device_ == nullptr) return;
        barrier();
        for (const auto& [slot, sharing] : std::exchange(shared_, {})) {
            if (slot->source >= 0) continue;
            add(Action::Kind::immediate, Phase::migrate, sharing.step,
                [queues = device_->queues(), slot, for_writing = !sharing.written_by_device](int) {
                    queues->reclaim(*slot->buffer.memory, for_writing);
                });
        }
    }

    void share(const Slot& slot, int step, bool is_output) {
        if (!is_shared(slot.kind) || !on_gpu()) return;
        if (is_output) written_by_device_.insert(&slot);
        if (std::ranges::find(shared_, &slot, &Sharing::first) != shared_.end()) return;
        // Sharing waits for the queue, and that wait is not migration.
        barrier();
        shared_.push_back({&slot, {step, written_by_device_.contains(&slot)}});
        add(Action::Kind::immediate, Phase::migrate, step,
            [queues = device_->queues(), &slot](int) { queues->share(*slot.buffer.memory); });
    }

    /// Who provides the host memory that `device` transfers through, and its kind.
    std::pair<Device*, MemoryKind> host_side_of(Device* device) {
        if (device == nullptr || device->queues() == nullptr || host_kind_ == MemoryKind::pageable) {
            return {&devices_.at("cpu"), MemoryKind::pageable};
        }
        return {device, host_kind_};
    }

    /// The CPU writes straight into the memory that a GPU will read.
    Slot& new_host_slot(int value, int step) {
        const auto [owner, kind] = host_side_of(on_gpu() ? device_ : first_uploader_[value]);
        Slot& slot = script_.slots.take(*owner, kind, plan_.values[value].bytes(), step);
        slot.result = results_.contains(value);
        if (slot.result) script_.results[value] = &slot;
        on_host_[value] = {&slot};
        return slot;
    }

    /// The value in host memory that the current device can use.
    Slot& host_slot(int value, int step) {
        const auto [owner, kind] = host_side_of(device_);
        std::vector<Slot*>& copies = on_host_[value];
        const bool is_source = sources_.contains(value);
        if (!on_gpu() && !is_source) return *copies.front();
        const auto own = std::ranges::find(copies, owner, &Slot::device);
        if (own != copies.end()) return **own;
        const std::size_t bytes = plan_.values[value].bytes();
        Slot& slot = script_.slots.fresh(*owner, kind, bytes, step);
        if (is_source) {
            slot.source = value;
        } else {
            // One driver's pinned or shared memory is ordinary memory to another.
            add(Action::Kind::immediate, Phase::migrate, step, [&slot, from = copies.front(), bytes](int) {
                copy_in_parallel(slot.buffer.memory->host, from->buffer.memory->host, bytes);
            });
        }
        return *copies.emplace_back(&slot);
    }

    void release_host_inputs(int step) {
        for (const int input : plan_.steps[step].inputs) {
            const auto last = last_host_read_.find(input);
            if (last == last_host_read_.end() || last->second != step) continue;
            for (Slot* slot : on_host_[input]) script_.slots.give_back(*slot);
        }
    }

    [[nodiscard]] bool stays_after(int value, int end) const {
        const auto last = last_resident_read_.find({value, device_->info().id});
        return last != last_resident_read_.end() && last->second >= end;
    }

    /// Finds the values that have a place for all their rows throughout the segment.
    std::map<int, Held> place_whole_values(int first, int end) {
        std::map<int, Held> whole;
        const bool in_place = !on_gpu() || is_shared(host_kind_);
        const auto place = [&](int value, Slot* host, int step) {
            Slot* slot = in_place ? host : nullptr;
            if (slot == nullptr && stays_after(value, end)) {
                slot = &script_.slots.take(*device_, MemoryKind::device, plan_.values[value].bytes(), step);
            }
            if (slot != nullptr) whole[value] = {slot, all_rows(value)};
        };
        for (int index = first; index < end; ++index) {
            const Step& step = plan_.steps[index];
            for (const int input : step.inputs) {
                if (!on_gpu() || uploads(step, input)) {
                    place(input, &host_slot(input, index), index);
                } else if (const auto kept = resident_.extract({input, device_})) {
                    whole[input] = {kept.mapped(), all_rows(input)};
                }
                if (whole.contains(input)) share(*whole[input].slot, index, false);
            }
            place(step.output(), step.download || !on_gpu() ? &new_host_slot(step.output(), index) : nullptr, index);
            if (whole.contains(step.output())) share(*whole[step.output()].slot, index, true);
        }
        return whole;
    }

    void write_segment(int first, int end) {
        const int strips = strip_count(first, end);
        if (streaming_ && on_gpu() && !is_stripped(first)) {
            script_.warnings.push_back(
                fmt::format("{} needs the whole image, which ends the overlap", name_nodes(plan_.steps[first])));
        }
        // A driver may read pageable memory as soon as the upload is queued, before an earlier download has filled it.
        const bool may_read_early = configuration_.transfer == Transfer::async &&
                                    last_of_phase_.contains(Phase::download) && !plan_.steps[first].uploads.empty();
        if (may_read_early || (streaming_ && strips > 1)) barrier();
        const std::map<int, Held> whole = place_whole_values(first, end);
        overlapping_ = streaming_ && strips > 1;
        const Taper taper = overlapping_ ? taper_for(plan_, steps_of(first, end)) : Taper::none;
        int strip = 0;
        for (const RowRange rows : cut_strips(height_of(first), strips, taper)) {
            queue_ = overlapping_ ? strip++ % configuration_.streams : 0;
            write_strip(first, end, rows, strips > 1, whole);
        }
        queue_ = 0;
        if (std::exchange(overlapping_, false)) barrier();
        for (const auto& [value, held] : whole) {
            if (on_gpu() && stays_after(value, end)) {
                resident_[{value, device_}] = held.slot;
            } else if (held.slot->kind == MemoryKind::device) {
                script_.slots.give_back(*held.slot);
            }
        }
    }

    void write_strip(int first, int end, RowRange strip, bool partial, const std::map<int, Held>& whole) {
        const auto steps = steps_of(first, end);
        const auto needed = partial ? rows_needed(steps, strip, height_of(first)) : std::map<int, RowRange>();
        const auto rows_of = [&](int value) { return partial ? needed.at(value) : all_rows(value); };
        std::map<int, int> reads_left;
        for (const Step& step : steps) {
            if (step.download) ++reads_left[step.output()];
            for (const Task& task : step.tasks) {
                for (const int input : task.inputs) ++reads_left[input];
            }
        }
        std::map<int, Held> held = whole;
        const auto view = [&](int value, int step) {
            const Format& format = plan_.values[value];
            if (!held.contains(value)) {
                const MemoryKind kind = device_->working_memory();
                held[value] = {
                    &script_.slots.take(*device_, kind, format.pitch() * rows_of(value).count(), step, queue_),
                    rows_of(value)};
            }
            return View{&held[value].slot->buffer, format, held[value].rows};
        };
        const auto done_reading = [&](int value) {
            if (--reads_left[value] == 0 && !whole.contains(value)) script_.slots.give_back(*held[value].slot);
        };

        for (int index = first; index < end; ++index) {
            const Step& step = plan_.steps[index];
            for (const int input : step.uploads)
                add_copy(Phase::upload, index, input, view(input, index), rows_of(input));
            for (const Task& task : step.tasks) {
                std::vector<View> inputs;
                inputs.reserve(task.inputs.size());
                for (const int input : task.inputs) inputs.push_back(view(input, index));
                add_task(task, index, inputs, view(task.output, index), rows_of(task.output));
                for (const int input : task.inputs) done_reading(input);
            }
            if (!step.download) continue;
            add_copy(Phase::download, index, step.output(), view(step.output(), index), strip);
            done_reading(step.output());
        }
    }

    void add_copy(Phase phase, int step, int value, const View& view, RowRange rows) {
        if (is_shared(host_kind_)) return;
        const Buffer* host = &host_slot(value, step).buffer;
        const std::size_t pitch = view.format.pitch();
        const Copy shape{nullptr,
                         pitch * rows.begin,
                         nullptr,
                         view.offset(rows.begin),
                         pitch * rows.count(),
                         configuration_.transfer == Transfer::pageable};
        add_to_device(phase, step, [queues = device_->queues(), phase, host, device = view.buffer, shape](int queue) {
            Copy copy = shape;
            copy.host = host->memory.get();
            copy.device = device->memory.get();
            phase == Phase::upload ? queues->upload(queue, copy) : queues->download(queue, copy);
        }).bytes = shape.bytes;
    }

    void add_task(const Task& task, int step, const std::vector<View>& inputs, const View& output, RowRange rows) {
        if (!task.pass.is_whole()) {
            add_to_device(Phase::compute, step).prepare = [device = device_, &task, inputs, output, rows] {
                return device->prepare(task.pass, inputs, output, rows);
            };
            return;
        }
        StageRecorder recorder(script_, step, *device_, inputs, output);
        task.pass.stages.front().record(recorder);
        for (Work& work : recorder.works) add_to_device(Phase::compute, step, std::move(work));
        for (Slot* slot : recorder.scratch_slots) script_.slots.give_back(*slot);
        for (const std::string& warning : recorder.warnings) {
            script_.warnings.push_back(fmt::format("{}: {}", name_nodes(plan_.steps[step]), warning));
        }
    }

    struct SharedUse {
        int step = 0;
        bool written_by_device = false;
    };
    using Sharing = std::pair<const Slot*, SharedUse>;

    const Plan& plan_;
    DeviceList& devices_;
    const Configuration& configuration_;
    int strip_rows_;
    MemoryKind host_kind_;
    bool streaming_;
    std::set<int> sources_;
    std::set<int> results_;
    std::map<int, int> last_host_read_;
    std::map<int, Device*> first_uploader_;
    std::map<std::pair<int, std::string>, int> last_resident_read_;

    Script script_;
    Device* device_ = nullptr;
    int queue_ = 0;
    bool overlapping_ = false;
    std::map<int, std::vector<Slot*>> on_host_;
    std::map<std::pair<int, Device*>, Slot*> resident_;
    std::map<Phase, int> last_of_phase_;
    std::vector<Sharing> shared_;
    std::set<const Slot*> written_by_device_;
};

}  // namespace

Script write_script(const Plan& plan, DeviceList& devices, const Configuration& configuration, int strip_rows) {
    return Writer(plan, devices, configuration, strip_rows).write();
}

MemoryKind host_memory(Transfer transfer) {
    switch (transfer) {
        case Transfer::pinned:
        case Transfer::streams: return MemoryKind::pinned;
        case Transfer::zerocopy: return MemoryKind::mapped;
        case Transfer::unified: return MemoryKind::unified;
        default: return MemoryKind::pageable;
    }
}

}  // namespace pixelbench
