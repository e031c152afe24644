#pragma once

#include <cuda_runtime.h>
#include <npp.h>

#include "peer.hpp"

inline NppStreamContext npp_context(const pixelbench::PeerRequest& request) {
    NppStreamContext context{};
    cudaDeviceProp device{};
    context.hStream = static_cast<cudaStream_t>(request.stream);
    cudaGetDevice(&context.nCudaDeviceId);
    cudaGetDeviceProperties(&device, context.nCudaDeviceId);
    cudaStreamGetFlags(context.hStream, &context.nStreamFlags);
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}
