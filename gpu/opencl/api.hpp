#pragma once

// Version 1.2 is all that is required. The headers are read as 2.0 for shared virtual memory, used where offered.
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 200
// Else a cl::Program that builds itself asks for OpenCL C 2.0, which many drivers lack.
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>
#include <string_view>

#include "core/device/memory.hpp"

namespace pixelbench::gpu {

/// Throws Error unless the call succeeded; `doing` completes "OpenCL failed while ...".
void check_opencl(cl_int status, std::string_view doing);

inline cl_mem buffer_of(const Memory& memory) {
    return reinterpret_cast<cl_mem>(memory.handle);  // NOLINT(*-no-int-to-ptr)
}

/// What OpenCL devices allocate.
struct OpenclMemory : Memory {
    /// The host memory that a mapped or unified buffer lies in.
    std::shared_ptr<void> storage;
    cl::Buffer buffer;
    /// Whether the host has it mapped.
    mutable bool with_host = false;
};

}  // namespace pixelbench::gpu
