#include "gpu/opencl/opencl_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "core/device/facts.hpp"
#include "core/error.hpp"
#include "core/image/image.hpp"
#include "gpu/gpu_device.hpp"
#include "gpu/opencl/clblast.hpp"
#include "gpu/opencl/importer.hpp"
#include "gpu/opencl/opencl_queues.hpp"
#include "gpu/opencl/pocl.hpp"
#include "gpu/opencl/traits.hpp"
#include "gpu/opencl/vkfft.hpp"
#include "gpu/program/assemble.hpp"
#include "gpu/program/binary_cache.hpp"
#include "gpu/program/opencl_prelude.cl.hpp"
#include "gpu/program/resource_log.hpp"

namespace pixelbench::gpu {
namespace {

class OpenclDevice : public GpuDevice {
public:
    using GpuDevice::prepare;

    OpenclDevice(const cl::Device& device, int number)
        : device_(device), traits_(read_traits(device, number)), importer_(device, traits_.info), clblast_(traits_) {
        info_ = traits_.info;
        limits_ = traits_.limits;
        probes_.multiprocessors = traits_.compute_units;
        probes_.cache_bytes = traits_.cache_bytes;
        probes_.pci_address = traits_.pci_address;
        probes_.integrated = traits_.integrated;
        probes_.doubts_fma = traits_.doubts_fma;
        if (!traits_.has_timer) {
            probes_.warnings = {
                fmt::format("the driver of {} has no timer, so commands ran one at a time and were timed by "
                            "the host's clock; nothing overlaps, and short steps seem slower",
                            info_.id)};
        }
    }

    std::size_t free_bytes() override { return free_bytes_of(device_, traits_, *held_bytes_); }

    Work prepare(const Launch& launch) override {
        cl_int status = CL_SUCCESS;
        cl::Kernel kernel(program(launch), launch.entry.c_str(), &status);
        check_opencl(status, "loading a kernel");
        std::vector<std::pair<cl_uint, const Buffer*>> buffers;
        for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
            std::visit(
                [&]<class Argument>(const Argument& argument) {
                    if constexpr (std::is_pointer_v<Argument>) {
                        buffers.emplace_back(i, argument);
                    } else {
                        check_opencl(kernel.setArg(i, argument), "passing an argument");
                    }
                },
                launch.arguments[i]);
        }
        const cl::NDRange group(launch.threads, 1, 1);
        const cl::NDRange grid(static_cast<std::size_t>(launch.groups[0]) * launch.threads, launch.groups[1],
                               launch.groups[2]);
        return [kernel, buffers, group, grid](Queue queue) mutable {
            auto& queues = static_cast<OpenclQueues&>(*queue.set);
            for (const auto& [index, buffer] : buffers) {
                check_opencl(kernel.setArg(index, static_cast<const OpenclMemory&>(*buffer->memory).buffer),
                             "passing an argument");
            }
            queues.launch(queue.number, [&] {
                check_opencl(clEnqueueNDRangeKernel(queues.queue(queue.number)(), kernel(), 3, nullptr, grid, group, 0,
                                                    nullptr, queues.next_event()),
                             "launching a kernel");
            });
        };
    }

    KernelFacts inspect(const Launch& launch) override {
        cl_int status = CL_SUCCESS;
        const cl::Kernel kernel(program(launch), launch.entry.c_str(), &status);
        check_opencl(status, "loading a kernel");
        const auto ask = [&](cl_kernel_work_group_info which, auto value) -> std::optional<int> {
            if (kernel.getWorkGroupInfo(device_, which, &value) != CL_SUCCESS) return std::nullopt;
            return static_cast<int>(value);
        };
        KernelFacts facts = text_facts(program_opencl_prelude_source, launch);
        facts.private_bytes = ask(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{});
        facts.local_bytes = ask(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
        facts.multiprocessors = traits_.compute_units;
        if (traits_.verbose_option.empty()) return facts;
        const std::string options = fmt::format("{} {}", traits_.build_options, traits_.verbose_option);
        add_resources(facts, launch.entry, compiler_name(options), [&](const std::string& source) {
            const cl::Program verbose(context_, source);
            verbose.build(device_, options.c_str());
            return verbose.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
        });
        return facts;
    }

    Blas& blas() override { return clblast_; }
    Fourier* fourier() override { return vkfft_.get(); }

private:
    void start() override {
        cl_int status = CL_SUCCESS;
        context_ = cl::Context(device_, nullptr, nullptr, nullptr, &status);
        check_opencl(status, "opening " + info_.id);
        mapping_ = cl::CommandQueue(context_, device_, 0, &status);
        check_opencl(status, "opening " + info_.id);
        if (!traits_.overlaps_kernels) turns_ = std::make_shared<KernelTurns>();
        vkfft_ = std::make_unique<Vkfft>(context_, device_);
    }

    std::unique_ptr<Queues> create_queues() override {
        auto queues = std::make_unique<OpenclQueues>(context_, device_, traits_.has_timer, turns_);
        queues->queue(0);
        return queues;
    }

    std::shared_ptr<Memory> create(MemoryKind kind, std::size_t bytes) override {
        if (kind == MemoryKind::imported) return importer_.create(mapping_, bytes);
        const std::string doing = fmt::format("allocating {:.1f} MB on {}", static_cast<double>(bytes) / 1e6, info_.id);
        const cl::CommandQueue& queue = mapping_;
        // Shared memory is not pooled, so a batch's threads would have the driver wrap and unwrap the same addresses at
        // once.
        const auto turn = [kind, mutex = sharing_] {
            return is_shared(kind) ? std::unique_lock(*mutex) : std::unique_lock<std::mutex>();
        };
        const std::size_t own_bytes = takes_device_memory(kind) ? bytes : 0;
        *held_bytes_ += own_bytes;
        const auto release = [queue, turn, own_bytes, held = held_bytes_](const OpenclMemory* owned) {
            *held -= own_bytes;
            const auto lock = turn();
            if (owned->with_host) queue.enqueueUnmapMemObject(owned->buffer, owned->host);
            if (owned->with_host) queue.finish();
            delete owned;
        };
        const std::shared_ptr<OpenclMemory> memory(new OpenclMemory{{.bytes = bytes, .kind = kind}}, release);
        const auto lock = turn();
        const std::size_t size = kind == MemoryKind::device ? bytes : bytes + overread_bytes;
        if (kind == MemoryKind::mapped) memory->storage = allocate_host_bytes(size);
        if (kind == MemoryKind::unified) {
            void* shared = clSVMAlloc(context_(), CL_MEM_READ_WRITE, size, 0);
            check_opencl(shared == nullptr ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS, doing);
            memory->storage = {shared, [context = context_](void* owned) { clSVMFree(context(), owned); }};
        }
        cl_mem_flags flags = CL_MEM_READ_WRITE;
        if (kind == MemoryKind::pinned) flags |= CL_MEM_ALLOC_HOST_PTR;
        if (memory->storage) flags |= CL_MEM_USE_HOST_PTR;
        cl_int status = CL_SUCCESS;
        memory->buffer = cl::Buffer(context_, flags, size, memory->storage.get(), &status);
        check_opencl(status, doing);
        memory->handle = reinterpret_cast<std::uintptr_t>(memory->buffer());

        // Creating a buffer only reserves a name; the driver allocates at the first touch.
        if (kind == MemoryKind::device) {
            check_opencl(
                queue.enqueueFillBuffer(memory->buffer, cl_uint{0}, 0, size / sizeof(cl_uint) * sizeof(cl_uint)),
                doing);
            check_opencl(queue.finish(), doing);
            return memory;
        }
        void* host = queue.enqueueMapBuffer(memory->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr,
                                            nullptr, &status);
        check_opencl(status, doing);
        memory->host = static_cast<std::byte*>(host);
        memory->with_host = true;
        std::memset(host, 0, size);
        return memory;
    }

    const cl::Program& program(const Launch& launch) {
        const std::string text = program_text(program_opencl_prelude_source, launch);
        const std::scoped_lock lock(programs_mutex_);
        cl::Program& known = programs_[text];
        if (known() == nullptr) known = build(text);
        return known;
    }

    [[nodiscard]] std::string compiler_name(std::string_view options) const {
        return fmt::format("{} {} {}", info_.name, info_.driver, options);
    }

    cl::Program build(const std::string& text) {
        const char* options = traits_.build_options.c_str();
        const std::string key = fmt::format("{}\n{}", compiler_name(options), text);
        cl_int status = CL_SUCCESS;
        if (const auto binary = traits_.caches_binaries ? load_binary(key) : std::nullopt) {
            cl::Program cached(context_, {device_}, {{binary->begin(), binary->end()}}, nullptr, &status);
            if (status == CL_SUCCESS && cached.build(device_, options) == CL_SUCCESS) return cached;
        }
        ++counters_.compilations;
        cl::Program fresh(context_, text, false, &status);
        check_opencl(status, "compiling a kernel");
        if (fresh.build(device_, options) != CL_SUCCESS) {
            throw Error(fmt::format("the kernel does not compile for {}:\n{}", info_.id,
                                    follow_line_directives(fresh.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_), text)));
        }
        if (traits_.caches_binaries) {
            for (const auto& binary : fresh.getInfo<CL_PROGRAM_BINARIES>())
                store_binary(key, {binary.begin(), binary.end()});
        }
        return fresh;
    }

    cl::Device device_;
    OpenclTraits traits_;
    Importer importer_;
    cl::Context context_;
    /// For the first touch of new memory, and for mapping it.
    cl::CommandQueue mapping_;
    std::shared_ptr<KernelTurns> turns_;
    std::shared_ptr<std::mutex> sharing_ = std::make_shared<std::mutex>();
    std::shared_ptr<std::atomic<std::size_t>> held_bytes_ = std::make_shared<std::atomic<std::size_t>>();
    std::mutex programs_mutex_;
    std::map<std::string, cl::Program> programs_;
    Clblast clblast_;
    std::unique_ptr<Vkfft> vkfft_;
};

}  // namespace

Discovery discover_opencl_devices() {
    weed_pocl_cache();
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> found;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> own;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
        found.insert(found.end(), own.begin(), own.end());
    }
    if (found.empty()) {
        throw Error(
            fmt::format("no OpenCL {} was found; install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU",
                        platforms.empty() ? "platform" : "device"));
    }
    Discovery discovery;
    int number = 0;
    for (const bool gpus : {true, false}) {
        for (const cl::Device& device : found) {
            const bool is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
            if (is_gpu == gpus && obstacle_to(device).empty())
                discovery.devices.push_back(std::make_shared<OpenclDevice>(device, number++));
        }
    }
    for (const cl::Device& device : found) {
        const std::string obstacle = obstacle_to(device);
        if (!obstacle.empty()) discovery.unusable.push_back({fmt::format("opencl:{}", number++), obstacle});
    }
    return discovery;
}

}  // namespace pixelbench::gpu
