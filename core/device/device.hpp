#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device/command.hpp"
#include "core/device/device_info.hpp"
#include "core/device/pass.hpp"
#include "core/device/pool.hpp"
#include "core/device/queues.hpp"

namespace pixelbench {

/// Somewhere to compute. It knows no operation. All but info() and estimate() need open() first.
class Device {
public:
    virtual ~Device() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;

    /// Starts the driver's context or the threads, unless that is done.
    void open();
    /// What finding and opening the device took.
    [[nodiscard]] double init_ms() const { return init_ms_; }
    void add_init_ms(double ms) { init_ms_ += ms; }

    /// The kind of memory that its work computes in.
    MemoryKind working_memory() { return queues() != nullptr ? MemoryKind::device : MemoryKind::pageable; }
    /// New memory, touched once so that no page fault is left for later. Throws Error if there is not enough.
    virtual std::shared_ptr<Memory> allocate(MemoryKind kind, std::size_t bytes) = 0;
    /// Like allocate(), but memory is kept for reuse when its holder lets go.
    std::shared_ptr<Memory> acquire(MemoryKind kind, std::size_t bytes);
    /// Releases the memory that is kept for reuse.
    void trim() { pool_.clear(); }
    /// Device memory that can still be had.
    [[nodiscard]] virtual std::size_t free_bytes() { return info().memory_bytes; }
    /// Memory of this device that holds a copy of `numbers`.
    std::shared_ptr<Memory> constant(const std::vector<float>& numbers);

    /// A relative cost per pixel, to compare ways of grouping stages; none if the pass does not fit the device.
    [[nodiscard]] virtual std::optional<double> estimate(const Pass& pass) const = 0;
    /// Compiles if need be. The work computes `rows` of the output; the inputs must hold those rows and their halos.
    virtual Work prepare(const Pass& pass, const std::vector<View>& inputs, const View& output, RowRange rows) = 0;
    /// Only for a device with queues.
    virtual Work prepare(const Launch& launch) = 0;
    /// The most threads that a Launch may ask for.
    [[nodiscard]] virtual int max_threads() const = 0;
    /// Through the device's BLAS library, unless gemm_obstacle() says why that cannot be used.
    virtual Work prepare(const Gemm& gemm) = 0;
    virtual std::optional<std::string> gemm_obstacle() { return std::nullopt; }

    /// Null for the CPU, whose work is done when the call returns.
    virtual Queues* queues() = 0;

    /// The fastest copy within the device's memory.
    virtual Work prepare_copy(const Buffer& from, const Buffer& to, std::size_t bytes) = 0;
    /// Nothing but multiply-adds, for some milliseconds; `flops` is set to the count of operations.
    virtual Work prepare_arithmetic(double& flops) = 0;
    /// Evicts data from the device's caches, and waits for that.
    virtual void flush_caches() = 0;
    /// What disturbs timings at this moment, such as another process; in words for the user.
    virtual std::vector<std::string> disturbances() = 0;

    /// Kernels compiled, as opposed to found in a cache, and allocations made, since the program started.
    struct Counters {
        int compilations = 0;
        int allocations = 0;
    };
    [[nodiscard]] const Counters& counters() const { return counters_; }

protected:
    virtual void start() = 0;

    Counters counters_;

private:
    Pool pool_;
    bool open_ = false;
    double init_ms_ = 0;
};

}  // namespace pixelbench
