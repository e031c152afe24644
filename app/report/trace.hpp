#pragma once

#include <string>

#include "core/result/result.hpp"

namespace pixelbench::app {

/// The spans in the Trace Event format, which Perfetto opens: a process for each run, a thread for each lane.
std::string trace_text(const Result& result);

}  // namespace pixelbench::app
