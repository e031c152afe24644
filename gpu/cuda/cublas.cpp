#include "gpu/cuda/cublas.hpp"

#include <cublas_v2.h>
#include <fmt/core.h>

#include "core/error.hpp"

namespace pixelbench::gpu {
namespace {

struct CublasLibrary {
    SharedLibrary library{toolkit_files("libcublas.so"), "cuBLAS is not installed"};
    LOADED_FUNCTION(cublasCreate);
    LOADED_FUNCTION(cublasDestroy);
    LOADED_FUNCTION(cublasSetStream);
    LOADED_FUNCTION(cublasGetStatusString);
    LOADED_FUNCTION(cublasSgemmStridedBatched);
};

const CublasLibrary& cublas() {
    static const CublasLibrary functions;
    return functions;
}

void check_cublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw Error(fmt::format("cuBLAS failed: {}", cublas().cublasGetStatusString(status)));
    }
}

float* address(const MatrixBatch& matrices) {
    return reinterpret_cast<float*>(matrices.buffer->memory->handle) + matrices.offset;  // NOLINT(*-no-int-to-ptr)
}

}  // namespace

Cublas::Cublas(const std::shared_ptr<CudaContext>& context) {
    context->enter();
    cublasHandle_t handle = nullptr;
    // A new handle computes in true fp32; TF32 would have to be asked for.
    check_cublas(cublas().cublasCreate(&handle));
    handle_ = {handle, [context](cublasHandle_t owned) {
                   context->enter();
                   cublas().cublasDestroy(owned);
               }};
}

void Cublas::multiply(const Gemm& gemm, CUstream stream) const {
    const float one = 1;
    const float zero = 0;
    check_cublas(cublas().cublasSetStream(handle_.get(), stream));
    // cuBLAS is column-major, where the same memory holds the transposes: so it computes b times a.
    check_cublas(cublas().cublasSgemmStridedBatched(
        handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, gemm.n, gemm.m, gemm.k, &one, address(gemm.b),
        static_cast<int>(gemm.b.row_stride), gemm.b.batch_stride, address(gemm.a), static_cast<int>(gemm.a.row_stride),
        gemm.a.batch_stride, &zero, address(gemm.c), static_cast<int>(gemm.c.row_stride), gemm.c.batch_stride,
        gemm.batch));
}

}  // namespace pixelbench::gpu
