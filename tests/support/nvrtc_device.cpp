#include "tests/support/nvrtc_device.hpp"

#include "core/device/cpu/cpu_device.hpp"
#include "core/error.hpp"
#include "gpu/cuda/nvrtc.hpp"
#include "gpu/gpu_device.hpp"

namespace pixelbench {

#ifdef PIXELBENCH_CUDA
namespace {

class NvrtcDevice : public gpu::GpuDevice, Queues {
public:
    using GpuDevice::prepare;

    NvrtcDevice() {
        constexpr std::size_t memory = std::size_t{80} << 30U;
        info_ = {"cuda:0",
                 "compiler only",
                 gpu::nvrtc_version(),
                 true,
                 memory,
                 memory,
                 {all_transfers.begin(), all_transfers.end()}};
    }

    Work prepare(const Launch& launch) override {
        if (gpu::compile_cubin(launch, 90).bytes.empty()) throw Error("NVRTC gave no binary");
        return [](int) { throw Error("this device only compiles"); };
    }
    Work prepare(const Gemm&) override { return {}; }
    std::shared_ptr<Memory> allocate(MemoryKind, std::size_t bytes) override { return allocate_pageable(bytes); }
    Queues* queues() override { return this; }
    std::vector<std::string> disturbances() override { return {}; }

private:
    void start() override {}
    void upload(int, const Copy&) override {}
    void download(int, const Copy&) override {}
    void share(const Memory&) override {}
    void reclaim(const Memory&, bool) override {}
    void start_clock() override {}
    int enqueue_timed(int queue, const Work& work) override {
        work(queue);
        return 0;
    }
    Interval interval(int) override { return {}; }
    void wait_for(int, int) override {}
    void finish() override {}
};

}  // namespace
#endif

Backend nvrtc_backend() {
    return {"cuda", []() -> std::vector<std::shared_ptr<Device>> {
#ifdef PIXELBENCH_CUDA
                return {std::make_shared<NvrtcDevice>()};
#else
                throw Error("this build has no CUDA");
#endif
            }};
}

}  // namespace pixelbench
