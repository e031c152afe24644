#include "gpu/opencl/clblast.hpp"

#include <fmt/core.h>

#include "gpu/opencl/opencl_queues.hpp"

// After the bindings, which choose the OpenCL version.
#include <clblast.h>

namespace pixelbench::gpu {

Clblast::~Clblast() {
    // The cache would otherwise release its programs at exit, after the driver has gone.
    if (used_) clblast::ClearCache();
}

std::optional<std::string> Clblast::obstacle() {
    if (traits_.limits.threads >= 256) return std::nullopt;
    return fmt::format("CLBlast needs work-groups of 256 threads and {} allows {}", traits_.info.id,
                       traits_.limits.threads);
}

Work Clblast::prepare(const Gemm& gemm) {
    return [this, gemm](Queue queue) {
        static_cast<OpenclQueues&>(*queue.set).launch(queue.number, [&] { multiply(gemm, queue); });
    };
}

void Clblast::multiply(const Gemm& gemm, Queue queue) {
    const std::scoped_lock lock(mutex_);
    used_ = true;
    auto& queues = static_cast<OpenclQueues&>(*queue.set);
    cl_command_queue* handle = &queues.queue(queue.number)();
    const auto memory = [](const MatrixBatch& matrices) { return buffer_of(*matrices.buffer->memory); };
    const auto& [m, n, k, batch, a, b, c] = gemm;
    constexpr auto layout = clblast::Layout::kRowMajor;
    constexpr auto plain = clblast::Transpose::kNo;
    check_opencl(clEnqueueMarkerWithWaitList(*handle, 0, nullptr, queues.next_event()), "timing CLBlast");
    const clblast::StatusCode status =
        batch == 1
            ? clblast::Gemm(layout, plain, plain, m, n, k, 1.0F, memory(a), a.offset, a.row_stride, memory(b), b.offset,
                            b.row_stride, 0.0F, memory(c), c.offset, c.row_stride, handle)
            : clblast::GemmStridedBatched(layout, plain, plain, m, n, k, 1.0F, memory(a), a.offset, a.row_stride,
                                          a.batch_stride, memory(b), b.offset, b.row_stride, b.batch_stride, 0.0F,
                                          memory(c), c.offset, c.row_stride, c.batch_stride, batch, handle);
    check_opencl(static_cast<cl_int>(status), "multiplying with CLBlast (variant=tiled needs no library)");
    check_opencl(clEnqueueMarkerWithWaitList(*handle, 0, nullptr, queues.next_event()), "timing CLBlast");
}

}  // namespace pixelbench::gpu
