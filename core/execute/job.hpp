#pragma once

#include <vector>

#include "core/execute/script.hpp"
#include "core/stopwatch.hpp"

namespace pixelbench {

/// A device lacks the transfer mode that was asked for.
class UnsupportedTransfer : public Error {
public:
    using Error::Error;
};

struct Timing {
    double total_ms = 0;
    std::vector<Span> spans;
};

/// A Plan made ready on its devices, to be run any number of times: construct, allocate, load, run.
class Job {
public:
    enum class Mode {
        /// As soon done as possible.
        plain,
        /// With cold caches, and no wait for the host inside a device's span.
        measured,
        /// Like `measured`, but on what earlier runs left in the devices' memory, with no transfer.
        compute_only,
    };

    /// Opens the devices and compiles. Throws Error if the plan does not fit in memory, or UnsupportedTransfer.
    Job(DeviceList& devices, Plan plan, Configuration configuration);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    void allocate();
    /// Puts the input images where the transfer mode keeps them.
    void load(const Images& sources);
    Timing run(Mode mode = Mode::plain, const Progress& progress = {});
    /// They share the job's memory, which the next run overwrites.
    [[nodiscard]] Images results() const;
    /// Lets go of all images and buffers, so that results stay as they are. Before the next run: allocate, load.
    void unload();

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Script& script() const { return script_; }
    /// Those that have a step, each once.
    [[nodiscard]] const std::vector<Device*>& devices() const { return devices_; }

private:
    void stage_sources();
    /// The memory of all slots but the sources, and unless `results_too`, the results.
    void release(bool results_too);
    void perform(Mode mode, const Progress& progress, const Stopwatch& clock, Timing& timing);

    Plan plan_;
    Configuration configuration_;
    std::vector<Device*> devices_;
    Script script_;
    /// By value.
    std::map<int, Image> sources_;
    bool has_run_ = false;
};

}  // namespace pixelbench
