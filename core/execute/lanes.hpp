#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "core/execute/configuration.hpp"

namespace pixelbench {

class Device;

/// One of the ways that an executor's items may take.
struct Lane {
    Configuration configuration;
    /// It takes an item only if it would be done with it before the others.
    bool is_spare = false;
    /// That of its latest job.
    std::atomic<Device*> uploader = nullptr;
    /// What `auto` stands for, by class of size.
    std::map<std::string, Configuration> settled;

private:
    friend class Lanes;
    int in_flight_ = 0;
    std::size_t begun_ = 0;
    /// Lately. The items of a device wait for each other, so there it is divided by their number.
    double ms_per_pixel_ = 0;
};

/// Decides which lane the next item takes. Any thread may use it.
class Lanes {
public:
    Lanes(const std::vector<Configuration>& shared, const std::optional<Configuration>& spare);

    struct Turn {
        Lane* lane = nullptr;
        /// Items in that lane at the time, this one included.
        int company = 0;
    };
    Turn enter(bool spare_only);
    /// Tells how long so many pixels took, without what is paid once; none if there is nothing to learn.
    void leave(const Turn& turn, double ms, std::int64_t pixels);

private:
    std::mutex mutex_;
    std::list<Lane> shared_;
    std::optional<Lane> spare_;
};

}  // namespace pixelbench
