// How steps are cut into pieces, which overlap their transfers or fit a device's memory.
#pragma once

#include <set>
#include <span>

#include "core/execute/plan.hpp"

namespace pixelbench {

enum class Cut {
    none,
    /// A few rows at a time.
    strips,
    /// Its reductions see all strips of their inputs, and then the rest runs in strips.
    gathering,
    /// A rectangle at a time.
    tiles,
};

Cut cut_of(const Step& step);

/// Some tasks, on some of their pixels.
struct Piece {
    std::set<const Task*> tasks;
    /// What they read or write of each value.
    std::map<int, Region> regions;
    /// The part of each step's output that is this piece's to deliver.
    std::map<int, Region> delivered;
};

/// Steps that are cut together: one, or several that run in strips.
struct Segment {
    const Plan& plan;
    std::span<const Step> steps;
    /// The values that outlast it on the device, and so must be whole at its end.
    std::set<int> kept;

    /// The rows of its tallest image.
    [[nodiscard]] int height() const;
    /// The most strips whose halos do not outweigh them.
    [[nodiscard]] int worthwhile_strips() const;
    /// About `count` pieces, or as many for each reduction. `overlapping` ones are sized for running side by side.
    [[nodiscard]] std::vector<Piece> cut(int count, bool overlapping) const;
};

}  // namespace pixelbench
