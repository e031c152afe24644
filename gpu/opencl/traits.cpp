#include "gpu/opencl/traits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "core/platform/system.hpp"
#include "gpu/free_memory.hpp"
#include "gpu/nvml.hpp"

namespace pixelbench::gpu {
namespace {

/// Zero where the device does not know the query.
template <class Value>
Value query(const cl::Device& device, cl_device_info which) {
    Value value{};
    clGetDeviceInfo(device(), which, sizeof(value), &value, nullptr);
    return value;
}

std::string driver_of(const cl::Device& device) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    return fmt::format("{} {}", platform.getInfo<CL_PLATFORM_NAME>(), device.getInfo<CL_DRIVER_VERSION>());
}

/// Drivers report any level or none: ROCm the first, and Mesa none. So a GPU is taken to have as much as the largest of
/// its kind, a Radeon's 128 MiB, and an integrated one may share the processor's besides.
std::size_t last_cache_bound(std::size_t reported, bool is_gpu, bool integrated) {
    if (!is_gpu) return reported > 0 ? reported : cache_bytes(3);
    return std::max(reported, integrated ? std::max<std::size_t>(cache_bytes(3), 32 << 20) : 128 << 20);
}

void add_nvidia_traits(const cl::Device& device, OpenclTraits& traits) {
    constexpr cl_device_info copy_engines = 0x4007;
    constexpr cl_device_info pci_bus = 0x4008;
    constexpr cl_device_info pci_slot = 0x4009;
    constexpr cl_device_info pci_domain = 0x400A;
    const auto number = [&](cl_device_info which) { return query<cl_uint>(device, which); };
    traits.pci_address = fmt::format("{:04x}:{:02x}:{:02x}.0", number(pci_domain), number(pci_bus), number(pci_slot));
    traits.build_options += " -DNVIDIA_PTX";
    traits.doubts_fma = false;
    // The driver reports the first-level caches here. No second level is larger than about a MiB a multiprocessor.
    traits.cache_bytes = static_cast<std::size_t>(traits.compute_units) * (768 << 10);
    traits.info.properties.insert(
        traits.info.properties.begin(),
        {{"Compute capability", fmt::format("{}.{}", number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                                            number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV))},
         {"Copy engines", std::to_string(number(copy_engines))},
         {"PCI address", traits.pci_address}});
}

}  // namespace

std::string follow_line_directives(const std::string& log, const std::string& source) {
    constexpr std::string_view unnamed = "<kernel>:";
    std::vector<std::string> places;
    std::string file = "kernel";
    int number = 1;
    std::istringstream source_lines(source);
    for (std::string line, directive; std::getline(source_lines, line);) {
        places.push_back(fmt::format("{}:{}", file, number++));
        if (line.starts_with("#line ")) std::istringstream(line) >> directive >> number >> std::quoted(file);
    }
    std::string followed;
    std::istringstream log_lines(log);
    for (std::string line; std::getline(log_lines, line);) {
        if (line.starts_with(unnamed)) {
            std::size_t position = 0;
            const char* rest = std::from_chars(&line[unnamed.size()], line.data() + line.size(), position).ptr;
            if (position >= 1 && position <= places.size()) line = places[position - 1] + rest;
        }
        followed += line + '\n';
    }
    return followed;
}

std::string obstacle_to(const cl::Device& device) {
    const auto because = [&](const std::string& cause) {
        return fmt::format("{} ({}): {}", device.getInfo<CL_DEVICE_NAME>(), driver_of(device), cause);
    };
    if (query<cl_bool>(device, CL_DEVICE_AVAILABLE) == 0) return because("its driver says that it is not available");
    if (query<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == 0) return because("its driver has no compiler");
    // The form is "OpenCL C 1.2", and then the vendor's words. Version 1.0 does not know the query.
    std::string word;
    std::string version = "1.0";
    std::istringstream(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()) >> word >> word >> version;
    if (version < "1.2") {
        return because(fmt::format(
            "it offers OpenCL C {}, and 1.2 is needed; use the vendor's driver or Mesa's rusticl", version));
    }
    if (device.getInfo<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE" &&
        device.getInfo<CL_DEVICE_EXTENSIONS>().find("cles_khr_int64") == std::string::npos) {
        return because("it has no 64-bit integers");
    }
    return {};
}

std::size_t free_bytes_of(const cl::Device& device, const OpenclTraits& traits, std::size_t held_bytes) {
    const std::size_t total = traits.info.memory_bytes;
    const auto less_held = [&](std::size_t bytes) { return bytes - std::min(bytes, held_bytes); };
    if (traits.integrated) return std::min(less_held(total), available_host_bytes());
    if (!traits.pci_address.empty()) {
        if (const auto free = nvidia_free_bytes(traits.pci_address)) return std::min(less_held(total), *free);
    }
    // In KiB: all that is free, and its largest block.
    const std::size_t amd_free = query<std::array<std::size_t, 2>>(device, CL_DEVICE_GLOBAL_FREE_MEMORY_AMD)[0];
    if (amd_free > 0) return std::min(less_held(total), amd_free << 10U);
    // Nothing tells what a desktop holds.
    return less_held(total - std::min<std::size_t>(total / 4, 1 << 30));
}

OpenclTraits read_traits(const cl::Device& device, int number) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    const bool is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    const std::size_t group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    const cl_ulong local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();

    OpenclTraits traits;
    traits.info = {fmt::format("opencl:{}", number),
                   device.getInfo<CL_DEVICE_NAME>(),
                   driver_of(device),
                   is_gpu,
                   device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                   device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                   {Transfer::pageable, Transfer::async, Transfer::pinned, Transfer::streams}};
    traits.integrated = query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    // A device with memory of its own accepts host-pointer buffers too, but copies them behind the scenes.
    if (traits.integrated) traits.info.transfers.push_back(Transfer::zerocopy);
    if (query<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES) != 0) {
        traits.info.transfers.push_back(Transfer::unified);
    }

    traits.compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    const std::size_t reported_cache = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    traits.cache_bytes = last_cache_bound(reported_cache, is_gpu, traits.integrated);
    traits.has_timer = device.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>() > 0;
    traits.doubts_fma = is_gpu || (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) == 0;
    traits.limits.threads = static_cast<int>(std::bit_floor(std::min<std::size_t>(group_size, traits.limits.threads)));
    // NVIDIA's compiler takes a few bytes of local memory for itself.
    traits.limits.local_bytes = static_cast<int>(std::min<cl_ulong>(local_bytes, traits.limits.local_bytes)) - 64;
    traits.limits.unrolls_rows = is_gpu;
    traits.build_options = "-cl-std=CL1.2 -w";
    if ((device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
        traits.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    if (platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language") {
        // Asking it for a binary makes it compile each kernel a second time, for any work-group size.
        traits.caches_binaries = false;
        // Version 5 aborts in pocl_release_dlhandle_cache if one kernel runs on two grids at once.
        traits.overlaps_kernels = is_gpu;
    }
    if (platform.getInfo<CL_PLATFORM_NAME>() == "Oclgrind") {
        // Its interpreter lacks intrinsics that LLVM makes when it inlines or optimises, and gets some other optimised
        // code wrong. Who gives it options of their own decides about the optimiser.
        traits.build_options += " -Drestrict=";
        if (std::getenv("OCLGRIND_BUILD_OPTIONS") == nullptr)
            traits.build_options += " -cl-opt-disable -Dalways_inline=";
    }

    traits.info.properties = {
        {"Type", is_gpu ? "GPU" : "CPU"},
        {"Version", device.getInfo<CL_DEVICE_VERSION>()},
        {"Compute units", std::to_string(traits.compute_units)},
        {"Clock", fmt::format("{} MHz", device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>())},
        {"Cache", fmt::format("{} KiB", reported_cache >> 10U)},
        {"Integrated", traits.integrated ? "yes" : "no"},
        {"Timer", traits.has_timer ? fmt::format("{} ns", device.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>())
                                   : "none, so commands run one at a time, by the host's clock"},
        {"Local memory", fmt::format("{} KiB", local_bytes >> 10U)},
        {"Constant memory", fmt::format("{} KiB", device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>() >> 10U)},
        {"Threads per work-group", std::to_string(group_size)},
        {"Largest work-group", fmt::format("{}", fmt::join(device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>(), " x "))},
        {"Extensions", extensions},
    };
    if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) add_nvidia_traits(device, traits);
    if (extensions.find("cl_nv_compiler_options") != std::string::npos) traits.verbose_option = "-cl-nv-verbose";
    return traits;
}

}  // namespace pixelbench::gpu
