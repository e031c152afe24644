#include <atomic>

#include "core/device/cpu/parallel.hpp"
#include "core/graph/operation.hpp"
#include "core/graph/stages.hpp"
#include "kernels/objects/blocks.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/fill_holes/fill_holes.cl.hpp"
#include "kernels/objects/strips.hpp"

namespace pixelbench::kernels {
namespace {

/// Calls `visit(x, y, owner)` for each pixel of a hole, in parallel, with that hole's entry of `owners`.
template <class Visit>
void for_hole_pixels(const View& holes, std::uint32_t* owners, Visit visit) {
    parallel_ranges(holes.format.height, row_grain(holes.format), [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            const std::uint32_t* row = holes.row<std::uint32_t>(y);
            for (int left = 0; left < holes.format.width; left += block_pixels) {
                if (is_all(row + left, 0)) continue;
                for (int x = left; x < std::min(left + block_pixels, holes.format.width); ++x) {
                    if (row[x] != 0) visit(x, y, std::atomic_ref(owners[row[x]]));
                }
            }
        }
    });
}

/// In the phases of fill_holes.cl.
void fill_on_cpu(const View& labels, const View& holes, const View& output, std::uint32_t* owners, int diagonals) {
    constexpr auto relaxed = std::memory_order_relaxed;
    parallel_ranges(labels.format.height, row_grain(labels.format),
                    [&](int begin, int end) { std::copy(labels.row(begin), labels.row(end), output.row(begin)); });
    for_hole_pixels(holes, owners, [&](int x, int y, auto owner) {
        if (const std::uint32_t above = labels.row<std::uint32_t>(y - 1)[x]; above != 0) owner.store(above, relaxed);
    });
    for_hole_pixels(holes, owners, [&](int x, int y, auto owner) {
        for (int place = 1 - diagonals; place < 9; place += 2 - diagonals) {
            const std::uint32_t other = labels.row<std::uint32_t>(y + place / 3 - 1)[x + place % 3 - 1];
            if (other != 0 && other != owner.load(relaxed)) owner.store(0, relaxed);
        }
    });
    for_hole_pixels(holes, owners,
                    [&](int x, int y, auto owner) { output.row<std::uint32_t>(y)[x] = owner.load(relaxed); });
}

void record_fill_holes(Recorder& recorder, int diagonals) {
    const View labels = recorder.inputs[0];
    const View holes = recorder.inputs[1];
    const View output = recorder.output;
    const Buffer* owners = recorder.scratch((labels.format.pixels() / 2 + 1) * sizeof(std::uint32_t));
    if (!recorder.on_gpu()) {
        recorder.call([=] {
            fill_on_cpu(labels, holes, output, reinterpret_cast<std::uint32_t*>(owners->memory->host), diagonals);
        });
        return;
    }
    const StripKernel strips(objects_fill_holes_source, 2);
    for (int phase = 0; phase < 3; ++phase)
        strips.launch(recorder, "fill_labels", {holes, output}, {owners, diagonals, phase});
}

std::vector<Stage> lower_fill_holes(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const int connectivity = object_connectivity(arguments);
    if (input.type != PixelType::u32) return hole_stages(input, connectivity, PixelType::u8);
    Stages stages(inputs);
    stages.add(
        {.shape = Shape::whole,
         .output = input,
         .arithmetic = 0,
         .record = [connectivity](Recorder& recorder) { record_fill_holes(recorder, connectivity == 8 ? 1 : 0); }},
        {Stages::port(), stages.add_chain(hole_stages(input, connectivity, PixelType::u32), Stages::port())});
    return stages.finish();
}

}  // namespace

Operation fill_holes_operation() {
    return {.name = "fill_holes",
            .family = "Objects",
            .help =
                "Fills the background that does not reach the image's edge, as SciPy's binary_fill_holes; among "
                "labels (u32), a hole that only one object borders takes its label.",
            .ports = {labels_port("mask")},
            .parameters = {object_connectivity_parameter(
                4, "The background's: with 8, it also gets out between two pixels that meet at a corner.")},
            .level_tolerance = 0,
            .lower = lower_fill_holes};
}

}  // namespace pixelbench::kernels
