#pragma once

#include <span>
#include <vector>

#include "core/graph/stage.hpp"

namespace pixelbench {

/// Stages with bodies, which run as one GPU kernel or one sweep of the CPU; or one stage that records its commands.
/// Its values are numbered: the inputs, then each stage's output. Stage::inputs hold these numbers, and the last
/// stage's output is the pass's.
struct Pass {
    std::vector<Format> inputs;
    std::vector<Stage> stages;

    [[nodiscard]] int input_count() const { return static_cast<int>(inputs.size()); }
    [[nodiscard]] int value_count() const { return static_cast<int>(inputs.size() + stages.size()); }
    /// The stage that gives a value which is not an input.
    [[nodiscard]] const Stage& stage(int value) const { return stages[value - inputs.size()]; }
    [[nodiscard]] const Format& format(int value) const {
        return value < input_count() ? inputs[value] : stage(value).output;
    }
    [[nodiscard]] const Format& output() const { return stages.back().output; }
    [[nodiscard]] bool is_recorded() const { return !stages.front().has_body(); }
    /// Whether its one stage records the commands for all of the output on a device that runs kernels.
    [[nodiscard]] bool has_own_kernel() const { return stages.size() == 1 && stages.front().record; }
    [[nodiscard]] bool is(int value, Shape shape) const {
        return value >= input_count() && stage(value).shape == shape;
    }
    [[nodiscard]] bool has(Shape shape) const {
        return std::ranges::find(stages, shape, &Stage::shape) != stages.end();
    }
    /// A stage's inputs without its numbers and its table.
    [[nodiscard]] std::span<const int> images_of(const Stage& reader) const;
    /// Bytes of one pixel of each input image and of the output.
    [[nodiscard]] int pixel_bytes() const;
};

/// The stages that give `values`, which are in order, as a pass of their own. `inputs` gets the values that it reads.
Pass part_of(const Pass& pass, const std::vector<int>& values, std::vector<int>& inputs);

/// For each value, what a region of the output needs of it. It does not hold for windows that wrap.
std::vector<Region> regions_needed(const Pass& pass, const Region& output);

/// Pixels to either side.
struct Halo {
    int x = 0;
    int y = 0;
};

/// For each value, how far around an output pixel it is needed.
std::vector<Halo> halos(const Pass& pass);

/// What the windows that read one value need beyond the image.
struct Rim {
    bool windowed = false;
    Halo radius;
    Border border = Border::reflect101;
};

std::vector<Rim> rims(const Pass& pass);

/// Whether its windows wrap. Such a pass reads its inputs as endlessly repeated and applies no border after that.
bool is_periodic(const Pass& pass);

/// A value has one rim, so the windows that read it must agree on the border; and all windows wrap or none does,
/// which they cannot beside a remap.
bool borders_agree(const Pass& pass);

/// The positions in [0, size) that `border` shows within `range`; at least one, even if all is the constant.
Range resolve_border(Range range, int size, Border border);

/// The position in [0, size) that `border` shows at `position`, or -1 for the constant.
int resolve_border(int position, int size, Border border);

}  // namespace pixelbench
