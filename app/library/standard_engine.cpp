#include "app/library/standard_engine.hpp"

#include "gpu/backends.hpp"
#include "kernels/catalogue.hpp"

namespace pixelbench::library {

Engine make_engine() {
    return {kernels::make_catalogue(), DeviceList(gpu::gpu_backends())};
}

}  // namespace pixelbench::library
