#pragma once

#include "core/result/result.hpp"

namespace pixelbench {

/// Eleven samples, evenly from `spread` below the median to as much above it.
inline Stats scattered(double median, double spread = 0.005) {
    std::vector<double> samples;
    for (int step = -5; step <= 5; ++step) samples.push_back(median * (1 + spread * step / 5));
    return summarise(samples);
}

/// Of one node, "blur", whose transfer is three quarters upload.
inline Run constructed_run(const std::string& device, double compute, double transfer = 0, double overhead = 0) {
    return {.device = device,
            .schedule = Schedule::fused,
            .total_ms = scattered(compute + transfer + overhead),
            .overhead_ms = scattered(overhead),
            .steps = {{{"blur"}, device, scattered(transfer * 0.75), scattered(compute), scattered(transfer * 0.25)}}};
}

/// At 100, 200 and 400 pixels square the CPU takes 1, 4 and 16 ms, and the GPU `fixed_ms` and a tenth of that.
inline Result constructed_sweep(double fixed_ms) {
    Result result{.sweep = Sweep{"size"}};
    for (const int side : {100, 200, 400}) {
        const double cpu_ms = side * side / 1e4;
        result.runs = {constructed_run("cpu", cpu_ms), constructed_run("cuda:0", cpu_ms / 10, 0, fixed_ms)};
        result.runs[1].cold.init_ms = 300;
        result.sweep->points.push_back({std::to_string(side) + "x" + std::to_string(side), side * side, result.runs});
    }
    return result;
}

}  // namespace pixelbench
