#pragma once

#include <string>

#include "core/device/device_info.hpp"
#include "gpu/opencl/api.hpp"
#include "gpu/program/tiling.hpp"

namespace pixelbench::gpu {

/// All that differs from one OpenCL device or driver to the next.
struct OpenclTraits {
    DeviceInfo info;
    KernelLimits limits;
    std::string build_options;
    /// Makes the compiler tell registers and spills, in NVIDIA's words; empty if none does.
    std::string verbose_option;
    int compute_units = 1;
    /// The most that the last level may hold.
    std::size_t cache_bytes = 0;
    /// Empty unless it is NVIDIA's.
    std::string pci_address;
    /// Whether pixelbench should keep its binaries; a driver that compiles further at launch keeps them itself.
    bool caches_binaries = true;
    /// Whether its memory is the host's.
    bool integrated = false;
    bool doubts_fma = false;
    /// Whether its profiling stamps are times.
    bool has_timer = true;
    /// Whether kernels of different queues may run at once.
    bool overlaps_kernels = true;
};

/// Why the device cannot be used, with its name; empty if it can.
std::string obstacle_to(const cl::Device& device);

/// What the device can still allocate, while this program holds so much.
std::size_t free_bytes_of(const cl::Device& device, const OpenclTraits& traits, std::size_t held_bytes);

OpenclTraits read_traits(const cl::Device& device, int number);

/// NVIDIA's compiler ignores #line, and speaks of "<kernel>:348:". This gives its log the places that `source`
/// declares.
std::string follow_line_directives(const std::string& log, const std::string& source);

}  // namespace pixelbench::gpu
