#pragma once

#include "core/execute/batch.hpp"

namespace pixelbench {

/// As BatchTools::choose_gpu. It names the first GPU if decoding the files that a device can take would keep the CPU
/// busy for longer than waking that GPU takes. It judges by a few files, and wakes nothing for small work.
std::string gpu_for_whole_files(Engine& engine, const Batch& batch);

}  // namespace pixelbench
