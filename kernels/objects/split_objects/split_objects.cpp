#include "core/graph/stages.hpp"
#include "kernels/objects/basins.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/counting.hpp"
#include "kernels/objects/flood.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/nearest.hpp"
#include "kernels/objects/split_objects/renumber.cl.hpp"
#include "kernels/objects/split_objects/split_objects.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// The cores are the maxima that are left when each peak of the distances is cut off, by `depth` or down to the share
/// `kept`. Peaks of equal height with a shallow saddle become one so. The background is a wall, so that every object
/// has a core.
void record_cores(Recorder& recorder, int connectivity, float depth, float kept) {
    const View distances = recorder.inputs[0];
    const View output = recorder.output;
    const Flood flood(recorder, connectivity);
    if (recorder.on_gpu()) {
        for (int phase = 0; phase < 3; ++phase) {
            if (phase > 0) flood.record();
            launch_on_planes(
                recorder, objects_split_objects_source, "find_cores", {output},
                {depth, kept, distances.buffer, flood.starts.buffer, flood.floors.buffer, flood.levels.buffer, phase});
        }
        return;
    }
    const View starts = flood.starts;
    const View floors = flood.floors;
    const View levels = flood.levels;
    call_for_rows(recorder, [=](int y) {
        const auto* row = distances.row<float>(y);
        fill_row(floors, y, [=](int x) { return key_of(row[x], true) | (row[x] == 0 ? wall : 0); });
        fill_row(starts, y, [=](int x) {
            return key_of(std::min(row[x] - depth, row[x] * kept), true) | (row[x] == 0 ? wall : 0);
        });
    });
    flood.record();
    call_for_rows(recorder, [=](int y) {
        const auto* row = levels.row<std::uint32_t>(y);
        std::memcpy(floors.row(y), row, floors.pitch);
        fill_row(starts, y, [=](int x) { return row[x] + (row[x] == wall ? 0 : 1); });
    });
    flood.record();
    call_for_rows(recorder, [=](int y) {
        const auto* row = levels.row<std::uint32_t>(y);
        const auto* ground = floors.row<std::uint32_t>(y);
        fill_row(output, y, [=](int x) -> std::uint8_t { return row[x] != ground[x] ? 255 : 0; });
    });
}

/// By their first pixels. No label is greater than the count of pixels.
void record_renumbering(Recorder& recorder) {
    const View labels = recorder.inputs[0];
    const View output = recorder.output;
    const Format& format = output.format;
    if (recorder.on_gpu()) {
        const std::int64_t pixels = std::int64_t{stride_of(format)} * format.height;
        const auto stretches = static_cast<int>(divide_up<std::int64_t>(pixels, 4096));
        const Buffer* firsts = recorder.scratch(format.bytes());
        const Buffer* bits = recorder.scratch(divide_up<std::int64_t>(pixels, 32) * sizeof(int));
        const Buffer* counts = recorder.scratch(stretches * sizeof(int));
        for (int phase = 0; phase < 5; ++phase) {
            if (phase == 3) launch_running_sums(recorder, counts, stretches);
            launch_on(recorder, counting_kernel(objects_split_objects_renumber_source), "renumber",
                      static_cast<int>(divide_up<std::int64_t>(pixels, recorder.device.max_threads())), {},
                      {stride_of(format), format.width, format.height, labels.buffer, output.buffer, firsts, bits,
                       counts, phase});
        }
        return;
    }
    recorder.call([=] {
        std::vector<std::uint32_t> numbers{0};
        std::uint32_t count = 0;
        for (int y = 0; y < output.format.height; ++y) {
            const auto* row = labels.row<std::uint32_t>(y);
            std::transform(row, row + output.format.width, output.row<std::uint32_t>(y), [&](std::uint32_t label) {
                if (label >= numbers.size()) numbers.resize(2 * std::size_t{label}, wall);
                if (numbers[label] == wall) numbers[label] = ++count;
                return numbers[label];
            });
        }
    });
}

std::vector<Stage> lower_split_objects(const Arguments& arguments, const std::vector<Format>& inputs) {
    require_countable(inputs[0]);
    const Format format = mask_format(inputs[0]);
    const int connectivity = object_connectivity(arguments);
    const auto record = [connectivity, depth = static_cast<float>(arguments.number("depth")),
                         kept = static_cast<float>(arguments.number("neck"))](Recorder& recorder) {
        record_cores(recorder, connectivity, depth, kept);
    };
    Stages stages(inputs);
    const Stages::Handle mask = stages.add_chain(mask_stages(inputs[0]), Stages::port());
    const Stages::Handle distances = stages.add(distance_stage(format), {mask});
    const Stages::Handle cores =
        stages.add({.shape = Shape::whole, .output = format, .arithmetic = 4, .record = record}, {distances});
    const Stages::Handle markers = stages.add_chain(label_stages(format, connectivity), cores);
    const Stages::Handle basins = stages.add(basins_stage(format, connectivity, true), {distances, markers, mask});
    stages.add({.shape = Shape::whole, .output = labels_format(format), .arithmetic = 0, .record = record_renumbering},
               {basins});
    return stages.finish();
}

}  // namespace

Operation split_objects_operation() {
    return {
        .name = "split_objects",
        .family = "Objects",
        .help =
            "Labels the objects of a mask as label does, but cuts round ones that touch apart at their necks, by "
            "a watershed of the distance from the background. Holes make necks, so fill them first.",
        .ports = {labels_port("mask")},
        .result = labels_port(),
        .parameters = {{.name = "neck",
                        .help = "A neck is cut if it is less than this share as wide as the smaller of its two parts.",
                        .default_value = 0.9,
                        .minimum = 0.01,
                        .maximum = 1},
                       {.name = "depth",
                        .help = "Its half width must also be more than so many pixels below that part's radius.",
                        .default_value = 1.0,
                        .minimum = 0,
                        .slider = {{0, 20}}},
                       object_connectivity_parameter(8, "The neighbours that belong to the same object.")},
        .level_tolerance = 0,
        .lower = lower_split_objects};
}

}  // namespace pixelbench::kernels
