#include "app/library/standard_engine.hpp"

#include "gpu/backends.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/codec/jpeg/codec.hpp"

namespace pixelbench::library {

Engine make_engine() {
    return {kernels::make_catalogue(), DeviceList(gpu::gpu_backends()), &kernels::jpeg::codec()};
}

}  // namespace pixelbench::library
