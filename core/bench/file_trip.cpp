#include "core/bench/file_trip.hpp"

#include <algorithm>

#include "core/execute/batch.hpp"
#include "core/files/jpeg.hpp"

namespace pixelbench {
namespace {

StepResult cpu_codec(const std::string& node, const char* kind) {
    return {.nodes = {node}, .device = host_device, .upload_ms = Stats{}, .download_ms = Stats{}, .kind = kind};
}

int step_of(const Plan& plan, const std::string& node) {
    const auto names_it = [&](const Step& step) { return step.nodes.front() == node; };
    return static_cast<int>(std::ranges::find_if(plan.steps, names_it) - plan.steps.begin());
}

}  // namespace

FileTrip::FileTrip(Engine& engine, const Pipeline& pipeline, std::string_view file, const Configuration& configuration,
                   CodecChoice& codecs)
    : engine_(engine),
      pipeline_(pipeline),
      file_(file),
      configuration_(configuration),
      ends_(codecs.ends),
      input_(pipeline.ids_of(input_operation).front()) {
    codecs.pack(engine, *pipeline.find(input_), configuration, [&] { return file; }, {});
    for (const std::string& id : pipeline.ids_of(output_operation)) {
        outputs_[id] = save_options_of(*pipeline.find(id), engine.catalogue);
        codecs.add_output(engine, *pipeline.find(id), configuration, ".jpg", outputs_[id]);
    }
    Image& source = sources_[input_] = read({}).image;
    for (const Step& step : plan().steps) {
        if (step.uploads.empty() || host_memory(configuration.transfer) != MemoryKind::pinned) continue;
        Device& device = engine.devices.at(step.device);
        if (source.format().bytes() >= device.info().max_allocation_bytes / 2) break;
        device.open();
        const Image pinned(source.format(), device.acquire(MemoryKind::pinned, source.format().bytes()));
        source = read([&](const Format&) { return Image(pinned); }).image;
        break;
    }
}

ImageFile FileTrip::read(const ImageAllocator& allocate) const {
    if (!ends_.decodings.empty()) return engine_.codec->pack(file_, allocate).file;
    std::optional<ImageFile> decoded = decode_jpeg(file_, allocate);
    return decoded ? std::move(*decoded) : decode_image(file_, input_);
}

Plan FileTrip::plan() const {
    return make_plan(engine_, pipeline_, formats_of(sources_), configuration_, {}, ends_);
}

void FileTrip::complete(std::vector<StepResult>& steps, const Job& job) const {
    const Outcome outcome = job.outcome();
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const StepKind kind = job.plan().steps[index].kind;
        if (kind == StepKind::compute) continue;
        StepResult& step = steps[index];
        step.kind = kind == StepKind::decode ? decode_step : encode_step;
        // Neither bounds a codec.
        step.memory_bytes = 0;
        step.flops = 0;
        if (kind == StepKind::encode) step.download_bytes = outcome.streams.at(step.nodes.front()).bytes.size();
    }
    if (ends_.decodings.empty()) steps.insert(steps.begin(), cpu_codec(input_, decode_step));
    for (const auto& [id, image] : outcome.images) steps.push_back(cpu_codec(id, encode_step));
}

Timing FileTrip::run(Job& job, const Progress& progress) const {
    const Stopwatch clock;
    const Plan& plan = job.plan();
    const int added = ends_.decodings.empty() ? 1 : 0;
    const ImageFile input = read([&](const Format&) { return sources_.at(input_); });
    job.load({{input_, input.image}});
    const double begun_ms = clock.elapsed_ms();

    Timing timing = job.run(Job::Mode::plain, progress);
    for (Span& span : timing.spans) {
        span.step += span.step >= 0 ? added : 0;
        span.start_ms += begun_ms;
        span.end_ms += begun_ms;
    }
    timing.spans.insert(timing.spans.begin(),
                        {"host", Phase::compute, added == 1 ? 0 : step_of(plan, input_), 0, begun_ms});

    const Outcome outcome = job.outcome();
    const auto time = [&](int step, const auto& encode) {
        const double start_ms = clock.elapsed_ms();
        encode();
        timing.spans.push_back({"host", Phase::compute, step + added, start_ms, clock.elapsed_ms()});
    };
    std::vector<std::string> notes;
    for (const auto& entry : outcome.streams) {
        const Stream& stream = entry.second;
        time(step_of(plan, entry.first),
             [&] { jpeg_of_stream(stream.bytes, stream.image, input.metadata, outputs_.at(entry.first), notes); });
    }
    auto step = static_cast<int>(plan.steps.size());
    for (const auto& entry : outcome.images)
        time(step++, [&] { encode_image(entry.second, ".jpg", input.metadata, outputs_.at(entry.first)); });
    timing.total_ms = clock.elapsed_ms();
    return timing;
}

}  // namespace pixelbench
