#pragma once

#include <mutex>

#include "core/device/services.hpp"
#include "gpu/opencl/traits.hpp"

namespace pixelbench::gpu {

class Clblast : public Blas {
public:
    explicit Clblast(const OpenclTraits& traits) : traits_(traits) {}
    Clblast(const Clblast&) = delete;
    Clblast& operator=(const Clblast&) = delete;
    ~Clblast() override;

    std::optional<std::string> obstacle() override;
    Work prepare(const Gemm& gemm) override;

private:
    void multiply(const Gemm& gemm, Queue queue);

    const OpenclTraits& traits_;
    /// Threads that met an empty cache together would each compile the library's kernels.
    std::mutex mutex_;
    bool used_ = false;
};

}  // namespace pixelbench::gpu
