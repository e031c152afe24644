#pragma once

namespace pixelbench::gpu {

// PoCL, the OpenCL device that every machine has, keeps compiled kernels itself. It offers no device if it cannot make
// its folder, compiles nothing if it cannot write there, and aborts the program on a damaged file.

/// Gives PoCL a folder in our cache, or a temporary one if that is read-only, unless POCL_CACHE_DIR names another.
/// The first call sets environment variables, which can crash a thread that reads them, so it must precede all threads.
void prepare_pocl_environment();

/// Removes the files in that folder that are cut off or overwritten, so that PoCL compiles them again.
void weed_pocl_cache();

}  // namespace pixelbench::gpu
