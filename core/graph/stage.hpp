#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/image/format.hpp"

namespace pixelbench {

class Recorder;
struct RowCall;

/// What a window sees beyond the image, with OpenCV's meanings; `constant` is 0. Kernels know these numbers.
enum class Border { reflect101, reflect, replicate, wrap, constant };

enum class Shape {
    /// A function of one pixel of each input.
    point,
    /// A function of a neighbourhood in one input.
    window,
    /// Launches of its own, or a library call.
    whole,
};

/// What the engine must still do to make a body's float result a level of an integer type.
enum class Finish { nothing, saturate, round, round_and_saturate };

/// Macros that specialise kernel source. A changed definition means a compilation.
using Defines = std::vector<std::pair<std::string, std::string>>;

/// How a CPU row function takes and gives its rows.
enum class RowLayout {
    /// One row of floats a channel, whatever the image's type.
    planes,
    /// As in an image: interleaved, in its own type.
    packed,
};

/// One point, window or whole computation. An operation lowers to a few of them, and the engine fuses point and
/// window stages within and across nodes. docs/adding-an-operation.md describes the bodies.
struct Stage {
    Shape shape = Shape::point;
    Format output;
    /// Below the node's input count, a port; from there on, the node's earlier stages. Left empty, the first stage
    /// takes all ports and a later one the stage before it.
    std::vector<int> inputs;
    int radius_x = 0;
    int radius_y = 0;
    Border border = Border::reflect101;
    Finish finish = Finish::round_and_saturate;
    /// Arithmetic operations for one output pixel, all channels together; a multiply-add is two.
    double arithmetic = 1;

    /// Numbers that the body reads at fixed positions. They are passed at launch, so a change compiles nothing.
    std::vector<float> values;
    /// Like `values`, for many numbers or for positions known only while running.
    std::vector<float> table;

    /// The GPU body of a point or window stage.
    std::string_view source;
    Defines defines;

    /// The CPU body of a point or window stage.
    std::function<void(const RowCall&)> row;
    RowLayout layout = RowLayout::planes;
    /// A tall window's body may be asked for this many rows in one call, to load each input row once for all of them.
    int rows_at_once = 1;
    /// A chain of stages with the same result, such as the two halves of a separable window. The CPU runs it if there
    /// is no `row`, or if this is a point stage whose input lies in planes.
    std::vector<Stage> cpu_parts;

    /// The body of a whole stage: it records its commands once, and they are replayed at every run.
    std::function<void(Recorder&)> record;

    /// Gives the stage a CPU body for a hot case, on packed rows. It must give the same bits as the general one.
    void use_packed(std::function<void(const RowCall&)> function) {
        if (shape == Shape::point && row && layout == RowLayout::planes) cpu_parts = {*this};
        row = std::move(function);
        layout = RowLayout::packed;
        rows_at_once = 1;
    }
};

}  // namespace pixelbench
