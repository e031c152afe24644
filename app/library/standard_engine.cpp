#include "app/library/standard_engine.hpp"

#include "gpu/backends.hpp"
#include "kernels/catalogue.hpp"

namespace pixelbench {

Engine make_engine() {
    return {make_catalogue(), DeviceList(gpu_backends())};
}

}  // namespace pixelbench
