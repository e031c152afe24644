#pragma once

#include "core/result/result.hpp"

namespace pixelbench {

/// Made-up figures, each different, with every field filled.
inline Result constructed_result() {
    const auto around = [](double median) { return summarise({median * 0.5, median, median * 2}); };
    const Stats zeros = summarise({0, 0, 0});
    const StepResult gray{{"gray"}, "cuda:0", around(2), around(0.05), zeros, 100'000'000, 0, 120'000'000, 1e8};
    const StepResult fused{{"blur", "edge"}, "cuda:0", zeros, around(0.25), around(1), 0, 25'000'000, 50'000'000, 5e9};
    const Run pinned{
        .device = "cuda:0",
        .cold = {310, 1200, 59, 7},
        .total_ms = around(3.5),
        .overhead_ms = around(0.125),
        .allocate_ms = zeros,
        .release_ms = zeros,
        .decode_ms = 81,
        .encode_ms = 92,
        .staging_ms = 6.5,
        .peak_host_bytes = 5'000'000'001,
        .peak_device_bytes = 175'000'000,
        .spans = {{"cuda:0 stream 1", Phase::upload, 0, 0, 2},
                  {"cuda:0 stream 2", Phase::compute, 1, 2.25, 2.5},
                  {"host", Phase::release, -1, 3, 3.25}},
        .steps = {gray, fused},
        .warnings = {"the GPU was throttled"},
    };
    const Run mapped{.device = "cuda:0",
                     .schedule = Schedule::fused,
                     .transfer = Transfer::zerocopy,
                     .pool = false,
                     .total_ms = around(7),
                     .allocate_ms = around(0.5),
                     .release_ms = around(0.25),
                     .steps = {{{"gray", "blur", "edge"}, "cuda:0", std::nullopt, around(6), std::nullopt, 100, 25}}};
    return {
        .machine = {"1.2.3",
                    "Some Linux",
                    "2030-01-02T03:04:05Z",
                    16,
                    {{"cuda:0",
                      "Some GPU",
                      "1.0",
                      true,
                      80'000'000'000,
                      20'000'000'000,
                      {Transfer::pinned},
                      {{"Multiprocessors", "132"}, {"Copy engines", "3"}}}},
                    {{"opencl", "no platform"}}},
        .pipeline = {{{"in", "input"},
                      {"gray", "rgb2gray", {"in"}},
                      {"blur", "gaussian", {"gray"}, {{"size", 5.0}}},
                      {"edge", "sobel", {"blur"}},
                      {"out", "output", {"edge"}}}},
        .inputs = {{"in", "photo.jpg", {7680, 4320, 3, PixelType::u16}}},
        .runs = {pinned, mapped},
        .unsupported = {{"cuda:0", Transfer::unified, "no managed memory"}},
        .ceilings = {{"cuda:0",
                      3000,
                      50'000,
                      {{Transfer::pinned, 1000, 0.01, 0.02},
                       {Transfer::pinned, 200'000'000, 3.2, 4},
                       {Transfer::pageable, 400'000'000, 40, 80}},
                      0.011,
                      0.006,
                      AllocationCost{4, 3, 2, 1}}},
        .findings = {{"bound", "Transfer bounds it."}},
        .command = "pixelbench bench -p edges photo.jpg",
    };
}

}  // namespace pixelbench
