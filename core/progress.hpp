#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/error.hpp"

namespace pixelbench {

/// How long work tells its caller where it stands, and learns that it should stop.
struct Progress {
    std::stop_token stop;
    /// Called on the working thread, with a fraction from 0 to 1.
    std::function<void(double fraction, const std::string& activity)> listener;

    void throw_if_cancelled() const {
        if (stop.stop_requested()) throw Cancelled();
    }

    void report(double fraction, const std::string& activity) const {
        throw_if_cancelled();
        if (listener) listener(fraction, activity);
    }
};

}  // namespace pixelbench
