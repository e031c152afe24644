#include "gpu/opencl/vkfft.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/platform/plain_numbers.hpp"
#include "gpu/opencl/opencl_queues.hpp"

// To print numbers into its kernels VkFFT would change the locale of all threads. PlainNumbers changes only its own.
#define setlocale(category, name) nullptr
#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace pixelbench::gpu {
namespace {

void check_vkfft(VkFFTResult status, std::string_view doing) {
    if (status != VKFFT_SUCCESS) throw Error(fmt::format("VkFFT failed while {}: status {}", doing, int{status}));
}

}  // namespace

/// VkFFT keeps pointers to its members.
class Vkfft::Plan {
public:
    Plan(cl::Context context, cl::Device device, const ComplexPlanes& planes)
        : context_(std::move(context)), device_(std::move(device)), bytes_(planes.bytes()), work_bytes_(bytes_) {
        VkFFTConfiguration configuration{};
        configuration.FFTdim = planes.height > 1 ? 2 : 1;
        configuration.size[0] = planes.width;
        configuration.size[1] = planes.height;
        configuration.numberBatches = planes.count;
        configuration.device = &device_();
        configuration.context = &context_();
        configuration.bufferSize = &bytes_;
        // Items in flight must not share it. VkFFT raises the size if it needs more.
        configuration.userTempBuffer = 1;
        configuration.tempBufferSize = &work_bytes_;
        configuration.makeForwardPlanOnly = 1;
        // A device's fast sine may be as coarse as it likes.
        configuration.useLUT = 1;
        const PlainNumbers plain;
        check_vkfft(initializeVkFFT(&application_, configuration),
                    fmt::format("planning a transform of {}x{}", planes.width, planes.height));
    }
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan() { deleteVkFFT(&application_); }

    [[nodiscard]] std::size_t work_bytes() const {
        const auto& passes = application_.localFFTPlan->numAxisUploads;
        return std::ranges::max(passes) > 1 ? work_bytes_ : 0;
    }

    void transform(const Memory& from, const Memory& to, cl_mem work, Queue queue) {
        const std::scoped_lock lock(mutex_);
        auto& queues = static_cast<OpenclQueues&>(*queue.set);
        cl_command_queue& handle = queues.queue(queue.number)();
        check_opencl(copy(handle, from, to, queues.next_event()), "starting VkFFT");
        planes_ = buffer_of(to);
        work_ = work;
        VkFFTLaunchParams launch{.commandQueue = &handle, .buffer = &planes_, .tempBuffer = &work_};
        constexpr int forwards = -1;
        check_vkfft(VkFFTAppend(&application_, forwards, &launch), "transforming");
        check_opencl(clEnqueueMarkerWithWaitList(handle, 0, nullptr, queues.next_event()), "timing VkFFT");
    }

private:
    cl_int copy(cl_command_queue queue, const Memory& from, const Memory& to, cl_event* event) {
        if (from.handle == to.handle) return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
        if (from.kind != MemoryKind::imported && to.kind != MemoryKind::imported)
            return clEnqueueCopyBuffer(queue, buffer_of(from), buffer_of(to), 0, 0, bytes_, 0, nullptr, event);
        // Arm's drivers let only kernels touch imported memory.
        if (copy_() == nullptr) {
            constexpr const char* source =
                "kernel void copy(global const uint2* from, global uint2* to) {"
                "    to[get_global_id(0)] = from[get_global_id(0)];"
                "}";
            const cl::Program program(context_, source);
            if (const cl_int status = program.build(); status != CL_SUCCESS) return status;
            copy_ = cl::Kernel(program, "copy");
        }
        copy_.setArg(0, cl::Buffer(buffer_of(from), true));
        copy_.setArg(1, cl::Buffer(buffer_of(to), true));
        const std::size_t count = bytes_ / sizeof(cl_uint2);
        return clEnqueueNDRangeKernel(queue, copy_(), 1, nullptr, &count, nullptr, 0, nullptr, event);
    }

    cl::Context context_;
    cl::Device device_;
    std::uint64_t bytes_;
    std::uint64_t work_bytes_;
    cl::Kernel copy_;
    cl_mem planes_ = nullptr;
    cl_mem work_ = nullptr;
    VkFFTApplication application_{};
    std::mutex mutex_;
};

std::shared_ptr<Vkfft::Plan> Vkfft::plan_for(const ComplexPlanes& planes) {
    const std::scoped_lock lock(mutex_);
    return plans_.find(planes, [&] { return std::make_shared<Plan>(context_, device_, planes); });
}

std::size_t Vkfft::work_bytes(const ComplexPlanes& planes) {
    return plan_for(planes)->work_bytes();
}

Work Vkfft::prepare(const ComplexPlanes& planes, const Buffer* from, const Buffer* to, const Buffer* work) {
    return [plan = plan_for(planes), from, to, work](Queue queue) {
        static_cast<OpenclQueues&>(*queue.set).launch(queue.number, [&] {
            plan->transform(*from->memory, *to->memory, work == nullptr ? nullptr : buffer_of(*work->memory), queue);
        });
    };
}

}  // namespace pixelbench::gpu
