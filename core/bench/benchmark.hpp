#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/execute/engine.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

struct BenchInput {
    /// The id of the input node that it feeds.
    std::string node;
    /// A file's name, or "noise:7680x4320".
    std::string name;
    Image image;
    double decode_ms = 0;
    /// The file, if there is one. A pipeline with one input, a JPEG file, is also measured from file to file.
    std::string path;
};

struct BenchOptions {
    /// Empty for every device.
    std::vector<std::string> devices;
    std::vector<Schedule> schedules{Schedule::resident, Schedule::fused};
    std::vector<Transfer> transfers{Transfer::pinned};
    int streams = Configuration{}.streams;
    bool pool = true;
    /// 0 to sample until the medians are steady or the time limit is reached.
    int iterations = 0;
    int warmup = 2;
    /// A pause before each sample, for devices that throttle.
    double cooldown_seconds = 0;
    /// Sampling time for one configuration, after which it stops although it is not steady.
    double time_limit_seconds = 1.5;
    /// The file format whose encoding time is reported, such as ".png"; empty to measure none.
    std::string encode_as;
    /// False to leave out the devices' ceilings, which take some tenths of a second each.
    bool ceilings = true;
    /// Whether `auto` picks its own transfer mode, rather than being measured in each of `transfers`.
    bool auto_transfer = true;
    /// Makes a Thumbnail's picture; empty to keep none.
    std::function<std::string(const Image&)> thumbnail;
};

/// Measures every combination of device, schedule and transfer mode. Throws NodeError, Error or Cancelled.
Result benchmark(Engine& engine, const Pipeline& pipeline, const std::vector<BenchInput>& inputs,
                 const BenchOptions& options, const Progress& progress = {});

}  // namespace pixelbench
