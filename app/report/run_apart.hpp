#pragma once

#include "core/execute/batch.hpp"

namespace pixelbench::app {

/// As BenchOptions::run_apart, by `pixelbench run` of the program that lies beside this one.
bool run_apart(const Batch& batch, const std::string& format);

}  // namespace pixelbench::app
