#include "core/platform/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/error.hpp"

namespace pixelbench {

SharedLibrary::SharedLibrary(const std::vector<std::string>& files, const std::string& missing) {
    std::string first_cause;
    for (const std::string& file : files) {
        handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) return;
        if (first_cause.empty()) first_cause = dlerror();
    }
    throw Error(fmt::format("{} ({})", missing, first_cause));
}

void* SharedLibrary::symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw Error(fmt::format("an NVIDIA library is too old: {}", dlerror()));
    return address;
}

}  // namespace pixelbench
