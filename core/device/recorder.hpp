#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/device/device.hpp"

namespace pixelbench {

/// What a whole stage records its commands with. Buffers have no memory yet while it records.
class Recorder {
public:
    Recorder(Device& on, std::vector<View> from, const View& to) : device(on), inputs(std::move(from)), output(to) {}
    virtual ~Recorder() = default;

    Device& device;
    std::vector<View> inputs;
    View output;

    /// Whether the stage should launch kernels, rather than call functions on the host.
    [[nodiscard]] bool on_gpu() const { return device.queues() != nullptr; }

    /// Memory of the device for the duration of the stage. It holds anything at first.
    virtual const Buffer* scratch(std::size_t bytes) = 0;
    View scratch(const Format& format) { return {scratch(format.bytes()), format, {0, format.height}}; }
    virtual const Buffer* constant(const std::vector<float>& numbers) = 0;

    virtual void add(Work work) = 0;
    void launch(const Launch& launch) { add(device.prepare(launch)); }
    /// Only when not on_gpu().
    void call(std::function<void()> function) {
        add([function = std::move(function)](int) { function(); });
    }

    /// Says in the Result and the log that the stage runs otherwise than asked.
    virtual void warn(const std::string& text) = 0;
};

}  // namespace pixelbench
