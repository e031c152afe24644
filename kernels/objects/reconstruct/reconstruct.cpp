#include "core/image/sample_type.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/flood.hpp"
#include "kernels/objects/reconstruct/reconstruct.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

void record_channel(Recorder& recorder, const Flood& flood, int channel, bool falling) {
    const View marker = recorder.inputs[0];
    const View mask = recorder.inputs[1];
    const View output = recorder.output;
    const int width = output.format.width;
    const int channels = output.format.channels;
    const int colors = output.format.color_channels();
    if (recorder.on_gpu()) {
        for (const int flooded : {0, 1}) {
            if (flooded == 1) flood.record();
            launch_on_planes(recorder, objects_reconstruct_source, "reconstruct", {marker, mask, output},
                             {sample_bytes(output.format.type), channels, colors, channel, falling ? 1 : 0, flooded,
                              flood.starts.buffer, flood.floors.buffer, flood.levels.buffer});
        }
        return;
    }
    with_sample_type(output.format.type, [&]<class Sample>(Sample) {
        call_for_rows(recorder, [=, start_plane = flood.starts, floor_plane = flood.floors](int y) {
            const Sample* seeds = marker.row<Sample>(y) + channel;
            const Sample* bounds = mask.row<Sample>(y) + channel;
            auto* starts = start_plane.row<std::uint32_t>(y);
            auto* floors = floor_plane.row<std::uint32_t>(y);
            for (int x = 0; x < width; ++x) {
                floors[x] = key_of(bounds[x * channels], falling);
                starts[x] = std::max(key_of(seeds[x * channels], falling), floors[x]);
            }
        });
        flood.record();
        call_for_rows(recorder, [=, level_plane = flood.levels](int y) {
            const auto* levels = level_plane.row<std::uint32_t>(y);
            auto* out = output.row<Sample>(y);
            if (channel == 0 && colors < channels) std::copy_n(marker.row<Sample>(y), width * channels, out);
            for (int x = 0; x < width; ++x)
                out[x * channels + channel] = static_cast<Sample>(sample_of_key(levels[x], falling));
        });
    });
}

std::vector<Stage> lower_reconstruct(const Arguments& arguments, const std::vector<Format>& inputs) {
    require_same_format(inputs);
    require_countable(inputs[0]);
    const auto record = [connectivity = object_connectivity(arguments),
                         falling = arguments.text("method") == "dilation"](Recorder& recorder) {
        const Flood flood(recorder, connectivity);
        for (int channel = 0; channel < recorder.output.format.color_channels(); ++channel)
            record_channel(recorder, flood, channel, falling);
    };
    // The least that it takes; the rest depends on the image.
    return {
        {.shape = Shape::whole, .output = inputs[0], .arithmetic = 2.0 * inputs[0].color_channels(), .record = record}};
}

}  // namespace

Operation reconstruct_operation() {
    return {.name = "reconstruct",
            .family = "Objects",
            .help =
                "Greyscale reconstruction: spreads the marker, within the mask, until nothing changes. A marker "
                "beyond the mask is cut to it, and nothing spreads through NaN.",
            .ports = {"marker", "mask"},
            .parameters = {choice_parameter("method",
                                            "Dilation raises the marker up to the mask; erosion lowers it down to it.",
                                            {"dilation", "erosion"}),
                           object_connectivity_parameter(8, "The neighbours that a level spreads to.")},
            .level_tolerance = 0,
            .float_tolerance = 0,
            .lower = lower_reconstruct};
}

}  // namespace pixelbench::kernels
