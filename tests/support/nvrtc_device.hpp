#pragma once

#include "core/device/device_list.hpp"

namespace pixelbench {

/// A "cuda" back end for machines without a GPU: it compiles each kernel for an H100, and can run nothing.
/// It is unavailable where NVRTC is.
Backend nvrtc_backend();

}  // namespace pixelbench
