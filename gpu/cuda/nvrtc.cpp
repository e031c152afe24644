#include "gpu/cuda/nvrtc.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "gpu/cuda/library.hpp"
#include "gpu/program/assemble.hpp"
#include "gpu/program/binary_cache.hpp"
#include "gpu/program/cuda_prelude.cl.hpp"

namespace pixelbench::gpu {
namespace {

struct Nvrtc {
    SharedLibrary library{toolkit_files("libnvrtc.so"),
                          "NVRTC 12 or 13 is not installed; it comes with the CUDA toolkit"};
    LOADED_FUNCTION(nvrtcVersion);
    LOADED_FUNCTION(nvrtcGetErrorString);
    LOADED_FUNCTION(nvrtcGetNumSupportedArchs);
    LOADED_FUNCTION(nvrtcGetSupportedArchs);
    LOADED_FUNCTION(nvrtcCreateProgram);
    LOADED_FUNCTION(nvrtcDestroyProgram);
    LOADED_FUNCTION(nvrtcCompileProgram);
    LOADED_FUNCTION(nvrtcGetProgramLogSize);
    LOADED_FUNCTION(nvrtcGetProgramLog);
    LOADED_FUNCTION(nvrtcGetCUBINSize);
    LOADED_FUNCTION(nvrtcGetCUBIN);
};

const Nvrtc& nvrtc() {
    static const Nvrtc functions;
    return functions;
}

void check_nvrtc(nvrtcResult result) {
    if (result != NVRTC_SUCCESS) throw Error(fmt::format("NVRTC failed: {}", nvrtc().nvrtcGetErrorString(result)));
}

}  // namespace

std::string nvrtc_version() {
    int major = 0;
    int minor = 0;
    check_nvrtc(nvrtc().nvrtcVersion(&major, &minor));
    return fmt::format("{}.{}", major, minor);
}

bool nvrtc_supports(int architecture) {
    int count = 0;
    check_nvrtc(nvrtc().nvrtcGetNumSupportedArchs(&count));
    std::vector<int> supported(count);
    check_nvrtc(nvrtc().nvrtcGetSupportedArchs(supported.data()));
    return std::ranges::find(supported, architecture) != supported.end();
}

Cubin compile_cubin(const Launch& launch, int architecture) {
    const std::string text = program_text(program_cuda_prelude_source, launch);
    const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
    const std::array options{target.c_str(), "--fmad=false", "--disable-warnings"};
    const std::string key = fmt::format("NVRTC {} {}\n{}", nvrtc_version(), fmt::join(options, " "), text);
    if (auto cached = load_binary(key)) return {std::move(*cached), true};

    nvrtcProgram program = nullptr;
    check_nvrtc(nvrtc().nvrtcCreateProgram(&program, text.c_str(), "kernel", 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtc().nvrtcDestroyProgram);
    std::size_t size = 0;
    if (nvrtc().nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS) {
        check_nvrtc(nvrtc().nvrtcGetProgramLogSize(program, &size));
        std::string log(size, '\0');
        check_nvrtc(nvrtc().nvrtcGetProgramLog(program, log.data()));
        throw Error(fmt::format("the kernel does not compile for CUDA:\n{}", log.c_str()));
    }
    check_nvrtc(nvrtc().nvrtcGetCUBINSize(program, &size));
    std::string cubin(size, '\0');
    check_nvrtc(nvrtc().nvrtcGetCUBIN(program, cubin.data()));
    store_binary(key, cubin);
    return {std::move(cubin), false};
}

}  // namespace pixelbench::gpu
