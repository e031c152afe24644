#pragma once

#include <cstddef>
#include <vector>

#include "core/device/pass.hpp"

namespace pixelbench {

/// Where the rows of one value are kept while a tile is computed.
struct Ring {
    RowLayout layout = RowLayout::packed;
    /// Rows kept; 0 for an input or the output, which are read and written in place.
    int rows = 0;
    std::size_t row_bytes = 0;
    /// From the start of a thread's workspace.
    std::size_t offset = 0;
    /// Bytes from one pixel to the next.
    int step = 0;
};

/// A pass as the CPU runs it: tile by tile, and in a tile row by row, each value a few rows ahead of its readers in a
/// ring that stays in the cache.
struct RowProgram {
    /// With stages split into their CPU parts, and stages added that change the layout.
    Pass pass;
    /// By value: the numbers and the table that its stage reads, which are not among its inputs here.
    std::vector<std::vector<int>> side_inputs;
    std::vector<Halo> halo;
    /// How many rows each value runs ahead of the output.
    std::vector<int> lead;
    std::vector<Rim> rim;
    std::vector<Ring> rings;
    bool periodic = false;
    /// A multiple of 64 pixels.
    int tile_width = 0;
    /// Pixels that a ring's row has on either side of the tile.
    int margin = 0;
    std::ptrdiff_t plane_stride = 0;
    /// Where a border is constant, the workspace starts with a row of zeros.
    std::size_t workspace_bytes = 0;
};

RowProgram make_row_program(const Pass& pass);

/// Roughly, sixteenths of a cycle of one core.
double estimate_cycles(const Pass& pass);

}  // namespace pixelbench
