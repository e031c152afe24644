#include <cmath>

#include "core/graph/stages.hpp"
#include "core/image/sample_type.hpp"
#include "kernels/color/normalize/range.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/flood.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/local_maxima/local_maxima.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

void record_maxima(Recorder& recorder, int connectivity, float prominence, float least) {
    const View image = recorder.inputs[0];
    const View range = recorder.inputs[1];
    const View output = recorder.output;
    const Flood flood(recorder, connectivity);
    if (recorder.on_gpu()) {
        for (const int flooded : {0, 1}) {
            if (flooded == 1) flood.record();
            launch_on_planes(recorder, objects_local_maxima_source, "local_maxima", {image, output},
                             {sample_bytes(image.format.type), prominence, least, flooded, range.buffer,
                              flood.starts.buffer, flood.floors.buffer, flood.levels.buffer});
        }
        return;
    }
    const auto start_of = [prominence](float sample, std::uint32_t floor) {
        return std::max(key_of(sample - prominence, true), floor + 1);
    };
    with_sample_type(image.format.type, [&]<class Sample>(Sample) {
        call_for_rows(recorder, [=, start_plane = flood.starts, floor_plane = flood.floors](int y) {
            const auto* samples = image.row<Sample>(y);
            const auto* floors = floor_plane.row<std::uint32_t>(y);
            fill_row(floor_plane, y, [=](int x) { return key_of(samples[x], true); });
            fill_row(start_plane, y, [=](int x) { return start_of(samples[x], floors[x]); });
        });
        flood.record();
        call_for_rows(recorder, [=, level_plane = flood.levels](int y) {
            const auto* samples = image.row<Sample>(y);
            const auto* levels = level_plane.row<std::uint32_t>(y);
            const std::uint32_t darkest = key_of(*range.row<float>(0), true);
            const std::uint32_t bound = key_of(least, true);
            fill_row(output, y, [=](int x) -> std::uint8_t {
                const std::uint32_t floor = key_of(samples[x], true);
                const std::uint32_t start = start_of(samples[x], floor);
                return levels[x] == start && start <= darkest && floor <= bound ? 255 : 0;
            });
        });
    });
}

std::vector<Stage> lower_local_maxima(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    require_gray(input);
    require_countable(input);
    // Integers differ by whole levels, and a float could not hold a small fraction beside them.
    const auto level = [&](const char* name) {
        const double given = arguments.level(name, input.type);
        return static_cast<float>(input.type == PixelType::f32 ? given : std::ceil(given - 1e-9));
    };
    const auto record = [connectivity = object_connectivity(arguments), prominence = level("prominence"),
                         least = level("level")](Recorder& recorder) {
        record_maxima(recorder, connectivity, prominence, least);
    };
    Stages stages(inputs);
    const Stages::Handle range = stages.add(range_stage(), {Stages::port()});
    // The least that it takes; the rest depends on the image.
    stages.add({.shape = Shape::whole, .output = mask_format(input), .arithmetic = 4, .record = record},
               {Stages::port(), range});
    return stages.finish();
}

}  // namespace

Operation local_maxima_operation() {
    Parameter prominence = level_parameter(
        "prominence",
        "How far a maximum must stand above the lowest point of every path to a higher pixel, and above the image's "
        "least; h of scikit-image's h_maxima.",
        "0");
    prominence.minimum = 0;
    return {
        .name = "local_maxima",
        .family = "Objects",
        .help = "A u8 mask of the pixels and plateaus that are higher than all their neighbours; NaN is no neighbour.",
        .parameters = {prominence, level_parameter("level", "Maxima below this are left out.", "-1e9"),
                       object_connectivity_parameter(8, "The neighbours of a pixel.")},
        .level_tolerance = 0,
        .lower = lower_local_maxima};
}

}  // namespace pixelbench::kernels
