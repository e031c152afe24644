#pragma once

#include <QStringList>

#include "core/execute/batch.hpp"

namespace pixelbench::app {

/// Runs the `pixelbench` that lies beside this program, and waits. Gives its complaint if it fails.
std::optional<std::string> run_program(const QStringList& arguments);

/// As BenchOptions::run_apart.
bool run_apart(const Batch& batch, const std::string& format);

}  // namespace pixelbench::app
