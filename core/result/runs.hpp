#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/result/result.hpp"

// What findings, charts and tables all ask of a Result's runs, and the words in which they name them.

namespace pixelbench {

/// The time for each of many items: in flight together where that was measured, and else one after another.
const Stats& pace_of(const Run& run);

/// The run with the least median pace among those that are `eligible`; null if there is none.
const Run* fastest_run(const std::vector<Run>& runs, const std::function<bool(const Run&)>& eligible = {});
const Run* fastest_on(const std::vector<Run>& runs, const std::string& device);
/// Each device's fastest run, in the order in which the devices first come.
std::vector<const Run*> fastest_by_device(const std::vector<Run>& runs);

/// There may be none.
const std::vector<Run>& runs_between(const Result& result, const Route& route);
/// Those that the verdict is about, in its order.
std::vector<Route> routes_of(const Result& result);
/// The runs of the first of those that has a file at an end; there may be none.
const std::vector<Run>& file_runs(const Result& result);

/// The medians of compute, added over a run's steps of that kind.
double codec_total(const Run& run, std::string_view kind);

/// The medians of one phase, added over a run's steps; absent if that cannot be told from compute.
std::optional<double> phase_total(const Run& run, Phase phase);

/// Whether the device of that id has no memory of its own.
bool computes_on_host(const std::string& device);
/// Whether its transfer mode matters.
bool transfers(const Run& run);

/// What a process of its own would pay: start-up, loading kernels, allocation, and what its first items take beyond
/// warm ones. Compiling does not count, as the kernels are in the cache by now.
double paid_once_ms(const Result& result, const Run& run);
/// So many items, with all that.
double job_ms(const Result& result, const Run& run, double items);

/// Where its nodes really ran: "cuda:0", or "cpu + opencl:0" if some could not run where asked. `auto` stays "auto".
std::string place_of(const Run& run);
/// "cuda:0 · resident · pinned"; a run that transfers nothing has no mode: "cpu · fused".
std::string run_name(const Run& run);
/// "gaussian", "rgb2gray + gaussian" for fused nodes, or "decode in".
std::string step_name(const StepResult& step);
/// "every node on cpu", or "crop on cpu; blur, sobel on cuda:0".
std::string describe_placement(const Run& run);

/// Three significant digits, no exponent and no locale: "0.0512", "1.90", "1234".
std::string figure_text(double value);
/// Of a share from 0 to 1: "97%" or "1.4%".
std::string percent_text(double share);

}  // namespace pixelbench
