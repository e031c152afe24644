#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/result/result.hpp"

// What findings, charts and tables all ask of a Result's runs, and the words in which they name them.

namespace pixelbench {

/// The run with the least median total among those that are `eligible`; null if there is none.
const Run* fastest_run(const std::vector<Run>& runs, const std::function<bool(const Run&)>& eligible = {});
const Run* fastest_on(const std::vector<Run>& runs, const std::string& device);
/// Each device's fastest run, in the order in which the devices first come.
std::vector<const Run*> fastest_by_device(const std::vector<Run>& runs);

/// Those from file to file; there may be none.
const std::vector<Run>& file_runs(const Result& result);

/// The medians of compute, added over a run's steps of that kind.
double codec_total(const Run& run, std::string_view kind);

/// The medians of one phase, added over a run's steps; absent if that cannot be told from compute.
std::optional<double> phase_total(const Run& run, Phase phase);

/// Whether its transfer mode matters.
bool transfers(const Run& run);

/// Start-up, compilation, allocation, and what the first run takes beyond a warm one. A run that found its kernels
/// made ready by an earlier run of the Result is charged what that one paid, as a process of its own would be.
double paid_once_ms(const Result& result, const Run& run);

/// "cuda:0 · resident · pinned"; a run that transfers nothing has no mode: "cpu · fused".
std::string run_name(const Run& run);
/// "gaussian", "rgb2gray + gaussian" for fused nodes, or "decode in".
std::string step_name(const StepResult& step);
/// "every node on cpu", or "crop on cpu; blur, sobel on cuda:0".
std::string describe_placement(const Run& run);

/// Three significant digits, no exponent and no locale: "0.0512", "1.90", "1234".
std::string figure_text(double value);

}  // namespace pixelbench
