#pragma once

#include "core/device/device.hpp"
#include "gpu/program/tiling.hpp"

namespace pixelbench::gpu {

/// What CUDA and OpenCL devices do alike, in terms of launching a kernel.
class GpuDevice : public Device {
public:
    using Device::prepare;

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] int max_threads() const override { return limits_.threads; }
    [[nodiscard]] std::optional<double> estimate(const Pass& pass) const override;
    Work prepare(const Pass& pass, const std::vector<View>& inputs, const View& output, RowRange rows) override;
    Work prepare_copy(const Buffer& from, const Buffer& to, std::size_t bytes) override;
    Work prepare_arithmetic(double& flops) override;
    void flush_caches() override;

protected:
    DeviceInfo info_;
    KernelLimits limits_;
    int multiprocessors_ = 1;
    std::size_t cache_bytes_ = 0;

private:
    Work prepare_ceiling(const char* entry, std::size_t threads, std::vector<KernelArgument> arguments);

    Buffer sweep_buffer_;
    Work sweep_;
};

}  // namespace pixelbench::gpu
