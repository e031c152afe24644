#pragma once

#include <functional>
#include <mutex>

#include "gpu/opencl/api.hpp"

namespace pixelbench::gpu {

/// Keeps the kernels of a device's queues from running at once. The host does not wait.
class KernelTurns {
public:
    /// What `enqueue` puts into `queue` starts when that of the call before has ended.
    void take(cl::CommandQueue& queue, const std::function<void()>& enqueue) {
        const std::scoped_lock lock(mutex_);
        if (latest_() != nullptr)
            check_opencl(clEnqueueBarrierWithWaitList(queue(), 1, &latest_(), nullptr), "ordering kernels");
        // A failed turn must not fail those after it.
        latest_ = cl::Event();
        enqueue();
        check_opencl(clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &latest_()), "ordering kernels");
        check_opencl(queue.flush(), "ordering kernels");
    }

private:
    std::mutex mutex_;
    cl::Event latest_;
};

}  // namespace pixelbench::gpu
