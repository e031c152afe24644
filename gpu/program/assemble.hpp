#pragma once

#include <string>
#include <vector>

#include "core/device/command.hpp"
#include "gpu/program/tiling.hpp"

namespace pixelbench::gpu {

/// The source of the kernel `pass`, in the dialect. It holds no size, border mode or stage value.
std::string assemble_pass(const Pass& pass, const Tiling& tiling);

/// What a back end compiles: its prelude, the shared helpers, and the launch's own defines and source.
std::string program_text(std::string_view prelude, const Launch& launch);

}  // namespace pixelbench::gpu
