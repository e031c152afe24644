#pragma once

#include "core/device/command.hpp"
#include "gpu/cuda/driver.hpp"

struct cublasContext;

namespace pixelbench::gpu {

class Cublas {
public:
    /// Throws Error if cuBLAS is not installed.
    explicit Cublas(const std::shared_ptr<CudaContext>& context);

    void multiply(const Gemm& gemm, CUstream stream) const;

private:
    std::shared_ptr<cublasContext> handle_;
};

}  // namespace pixelbench::gpu
