#include "core/bench/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace pixelbench {
namespace {

/// Device clocks tick too coarsely for anything finer to be asked of them.
constexpr double resolution_ms = 0.0005;

bool known_within(const std::vector<double>& samples, double share) {
    return median_uncertainty(samples) <= std::max(share * quantile(samples, 0.5), resolution_ms);
}

}  // namespace

void Samples::add(Timing timing) {
    totals_.push_back(timing.total_ms);
    overheads_.push_back(std::max(0.0, timing.total_ms - covered_ms(timing.spans)));
    allocations_.push_back(0);
    releases_.push_back(0);
    for (StepSamples& step : phases_) {
        for (std::vector<double>* samples : {&step.upload, &step.compute, &step.download}) samples->push_back(0);
    }
    for (const Span& span : timing.spans) {
        const double ms = span.end_ms - span.start_ms;
        // An image that is only handed from end to end belongs to no step.
        if (span.step < 0 && span.phase != Phase::allocate && span.phase != Phase::release) continue;
        switch (span.phase) {
            case Phase::upload: phases_[span.step].upload.back() += ms; break;
            case Phase::compute: phases_[span.step].compute.back() += ms; break;
            case Phase::download: phases_[span.step].download.back() += ms; break;
            case Phase::allocate: allocations_.back() += ms; break;
            case Phase::release: releases_.back() += ms; break;
            case Phase::migrate: break;
        }
    }
    spans_.push_back(std::move(timing.spans));
}

bool Samples::steady() const {
    return known_within(totals_, 0.01) &&
           std::ranges::all_of(phases_, [](const StepSamples& step) { return known_within(step.compute, 0.005); });
}

std::optional<std::string> Samples::noise_warning() const {
    const double median = quantile(totals_, 0.5);
    const double spread = quantile(totals_, 0.75) - quantile(totals_, 0.25);
    if (spread <= 0.2 * median) {
        if (known_within(totals_, 0.05)) return std::nullopt;
        return "the samples are noisy: the median total is uncertain by over 5%";
    }
    return fmt::format("the samples are noisy: the middle half of them spans {:.0f}% of the median total",
                       100 * spread / median);
}

void Samples::fill(Run& run) const {
    run.total_ms = summarise(totals_);
    run.overhead_ms = summarise(overheads_);
    run.allocate_ms = summarise(allocations_);
    run.release_ms = summarise(releases_);
    for (std::size_t index = 0; index < phases_.size(); ++index) {
        StepResult& step = run.steps[index];
        step.compute_ms = summarise(phases_[index].compute);
        if (step.upload_ms) step.upload_ms = summarise(phases_[index].upload);
        if (step.download_ms) step.download_ms = summarise(phases_[index].download);
    }
    std::vector<int> order(totals_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [this](int index) { return totals_[index]; });
    run.spans = spans_[order[order.size() / 2]];
}

}  // namespace pixelbench
