// A remap's input is not computed tile by tile. The remap pulls the pixels that it wants, one run at a time, through
// whatever point stages and remaps lie between it and the pass's inputs.
#pragma once

#include "core/device/pass.hpp"

namespace pixelbench::gpu {

/// What it takes to pull one pixel of a value.
struct Pull {
    /// Whether the kernel does so: the value is a remap's, or one that a remap depends on.
    bool wanted = false;
    double slots = 0;
    /// Of the pass's inputs.
    int bytes = 0;
    /// On the longest way.
    int resamplings = 0;
};

/// By value.
std::vector<Pull> pulls(const Pass& pass);

/// A window cannot be pulled, and one resampling of another would multiply their taps.
bool can_pull(const Pass& pass, const std::vector<Pull>& pulled);

/// Remap::reads to a power of two, which few sizes of image change.
double rough_reads(const Stage& stage);

/// By value, the region whose pixels are pulled without meeting a border.
std::vector<Region> plain_regions(const Pass& pass);

}  // namespace pixelbench::gpu
