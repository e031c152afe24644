#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/execute/plan.hpp"
#include "core/execute/slots.hpp"
#include "core/execute/span.hpp"

namespace pixelbench {

struct Action {
    enum class Kind {
        /// Put on a device's queue, and timed by the device.
        queued,
        /// Done at once, and timed by the host.
        immediate,
        /// Waits for all of a device's queues.
        barrier,
    };

    Kind kind = Kind::queued;
    Device* device = nullptr;
    Phase phase = Phase::compute;
    int step = -1;
    int queue = 0;
    Work work;
    /// Makes `work`, compiling if need be; it is called once the script is known to fit in memory.
    std::function<Work()> prepare;
    /// The position of an action on another queue that must end first, or -1.
    int after = -1;
    /// The host may have to wait within the call, or must not be ahead of the device.
    bool blocks = false;
    /// Set where the action runs side by side with those of other queues.
    std::optional<Traffic> traffic;
    /// Copied between host and device.
    std::size_t bytes = 0;
};

/// Where the host finds what a codec's step has to say.
struct Report {
    const Slot* number = nullptr;
    /// An encoder's bytes. The slot gets its memory in each run, once their length is known.
    const Slot* stream = nullptr;

    [[nodiscard]] std::uint32_t value() const {
        return *reinterpret_cast<const std::uint32_t*>(number->buffer.memory->host);
    }
};

/// A Plan spelled out for one transfer mode: which buffers there are, and every copy, launch and wait in order.
struct Script {
    Slots slots;
    std::vector<Action> actions;
    /// Where each result ends up, by value; a result that is a source is not among them.
    std::map<int, const Slot*> results;
    /// By step.
    std::map<int, Report> reports;
    std::vector<std::string> warnings;
};

/// Steps on a GPU that can be cut run in pieces of about `strip_rows` rows of their tallest image; 0 for no such limit.
Script write_script(const Plan& plan, DeviceList& devices, const Configuration& configuration, int strip_rows);

/// The memory that a mode keeps images in on the host's side.
MemoryKind host_memory(Transfer transfer);

}  // namespace pixelbench
