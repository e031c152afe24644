#include "gpu/opencl/api.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace pixelbench::gpu {

void check_opencl(cl_int status, std::string_view doing) {
    if (status == CL_SUCCESS) return;
    std::string_view cause = "the driver refused";
    switch (status) {
        case CL_DEVICE_NOT_AVAILABLE: cause = "the device is not available"; break;
        case CL_MEM_OBJECT_ALLOCATION_FAILURE: cause = "the device is out of memory"; break;
        case CL_OUT_OF_RESOURCES: cause = "the device is out of resources"; break;
        case CL_OUT_OF_HOST_MEMORY: cause = "the host is out of memory"; break;
        case CL_INVALID_BUFFER_SIZE: cause = "that is more than the device's largest allocation"; break;
        case CL_INVALID_WORK_GROUP_SIZE: cause = "the work-group is too large for the device"; break;
        default: break;
    }
    throw Error(fmt::format("OpenCL failed while {}: {} (error {})", doing, cause, status));
}

}  // namespace pixelbench::gpu
