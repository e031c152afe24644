#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/geometry/mapping.hpp"
#include "kernels/geometry/warping.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_remap(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& map = inputs[1];
    const bool is_pair = inputs.size() == 3;
    if (map.type != PixelType::f32 || map.channels != (is_pair ? 1 : 2) || map != inputs.back()) {
        throw UsageError(fmt::format(
            "the positions must be f32, as one map of two channels or as two grey maps of one size, but are {}{}",
            describe(map), is_pair ? " and " + describe(inputs[2]) : ""));
    }
    Stage stage = mapping_stage(inputs[0], map, arguments.boolean("relative"), arguments);
    // A map may name one pixel throughout, so the image's bytes do not count towards a rate.
    stage.remap.reads = 0;
    return {stage};
}

}  // namespace

Operation remap_operation() {
    return {.name = "remap",
            .family = "Geometry",
            .help =
                "Takes each pixel from the position that an f32 map gives, as OpenCV's remap. The map holds x and "
                "y, or x alone if map_y holds y. The centres of pixels lie at whole numbers.",
            .ports = {"image", "map", "map_y"},
            .optional_ports = 1,
            .parameters = warp_parameters({{.name = "relative",
                                            .kind = Kind::boolean,
                                            .help = "The map holds offsets from each pixel, as an optical flow does.",
                                            .default_value = false}}),
            .lower = lower_remap,
            .steps = [](const Arguments&, const Format&, const Format&) { return PixelSteps{}; }};
}

}  // namespace pixelbench::kernels
