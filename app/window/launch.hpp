#pragma once

#include <string>
#include <vector>

namespace pixelbench::app {

/// Creates the QApplication and runs the window until it closes. `files` are images, folders, pipelines or results.
int run_window(int& argc, char** argv, const std::vector<std::string>& files);

}  // namespace pixelbench::app
