#include "core/device/cpu/blas.hpp"

#include <cblas.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

// Only builds of OpenBLAS that choose their kernels at run time have these.
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();

namespace pixelbench {

void fit_blas_to_processor() {
    constexpr const char* choice = "OPENBLAS_CORETYPE";
    if (gotoblas_dynamic_init == nullptr || std::getenv(choice) != nullptr) return;
    if (std::string_view(openblas_get_corename()) != "Prescott" || (hwy::SupportedTargets() & HWY_AVX2) == 0) return;
    setenv(choice, (hwy::SupportedTargets() & HWY_AVX3) != 0 ? "SkylakeX" : "Haswell", 1);
    gotoblas_dynamic_quit();
    gotoblas_dynamic_init();
    unsetenv(choice);
}

}  // namespace pixelbench
