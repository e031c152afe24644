#include "core/execute/batch_jobs.hpp"

#include <algorithm>

#include "core/execute/job.hpp"

namespace pixelbench {
namespace {

/// A folder may hold as many sizes as files, and each size leaves its buffers in the devices' pools.
constexpr std::size_t most_jobs = 16;

}  // namespace

BatchPlan plan_as_configured(Engine& engine, const BatchQuestion& question, const Progress& /*progress*/) {
    return {make_plan(engine, question.pipeline, formats_of(question.sources), question.configuration, question.wanted),
            question.configuration};
}

BatchJobs::BatchJobs(Engine& engine, const Pipeline& pipeline, Configuration configuration, BatchPlanner planner)
    : engine_(engine), pipeline_(pipeline), configuration_(std::move(configuration)), planner_(std::move(planner)) {}

BatchJobs::~BatchJobs() = default;

void BatchJobs::forget_all() {
    entries_.clear();
    for (const std::string& id : times_.devices) engine_.devices.at(id).trim();
}

Outcome BatchJobs::run(const Images& sources, const std::vector<std::string>& wanted, std::size_t files_left,
                       const Progress& progress) {
    const Stopwatch clock;
    const Formats formats = formats_of(sources);
    Outcome outcome;
    // A job is out of the list while it runs, so that one that fails is not used again.
    std::unique_ptr<Job> job;
    const auto known = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.sources == formats && entry.wanted == wanted; });
    if (known != entries_.end()) {
        job = std::move(known->job);
        entries_.erase(known);
    } else {
        if (entries_.size() == most_jobs) forget_all();
        BatchPlan planned = planner_(engine_, {pipeline_, sources, configuration_, wanted, files_left}, progress);
        job = std::make_unique<Job>(engine_.devices, std::move(planned.plan), std::move(planned.configuration));
        outcome.warnings = job->script().warnings;
        for (const Step& step : job->plan().steps) times_.devices.insert(step.device);
    }
    job->allocate();
    const double setup_ms = clock.elapsed_ms();
    job->load(sources);
    std::vector<Span> spans = job->run(Job::Mode::plain, progress).spans;
    outcome.images = job->results();
    job->unload();
    entries_.push_back({formats, wanted, std::move(job)});

    std::erase_if(spans, [](const Span& span) { return span.phase != Phase::compute; });
    const double compute_ms = covered_ms(std::move(spans));
    times_.setup_ms += setup_ms;
    times_.compute_ms += compute_ms;
    times_.transfer_ms += std::max(clock.elapsed_ms() - setup_ms - compute_ms, 0.0);
    return outcome;
}

}  // namespace pixelbench
