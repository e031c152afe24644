#pragma once

#include <string>
#include <vector>

#include "core/stopwatch.hpp"

namespace pixelbench {

/// Notices when other processes keep the CPU busy.
class LoadWatch {
public:
    /// About the time since the last verdict. The system counts in hundredths of a second, so a verdict takes a
    /// fifth of a second to form; calls in between repeat the last one.
    std::vector<std::string> warnings();

private:
    /// CPU time that other processes have used since the system started, and that a hypervisor has withheld.
    static double foreign_ms();

    Stopwatch since_;
    double foreign_ms_ = foreign_ms();
    bool loaded_ = false;
};

}  // namespace pixelbench
