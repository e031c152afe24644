#pragma once

#include "app/cli/request.hpp"
#include "core/execute/configuration.hpp"

namespace pixelbench::app {

/// One image, or with several INPUTs or a folder of them a batch, whose summary it prints. Throws Error.
void run_command(const PipelineRequest& request, const OutputRequest& output, const Configuration& configuration,
                 bool choose_transfer);

}  // namespace pixelbench::app
