#pragma once

namespace pixelbench::app {

/// Runs a subcommand, or the window if none is named, and returns the exit status.
int run_command_line(int& argc, char** argv);

}  // namespace pixelbench::app
