#include <fmt/core.h>

#include <limits>

#include "core/error.hpp"
#include "core/graph/operation.hpp"
#include "core/graph/stages.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/measure/measure.cl.hpp"
#include "kernels/objects/measure/records.hpp"
#include "kernels/objects/measure/tally.hpp"
#include "kernels/objects/over_image.hpp"
#include "kernels/objects/room.hpp"
#include "kernels/objects/strips.hpp"

namespace pixelbench::kernels {
namespace {

using namespace measuring;

void record_measure(Recorder& recorder, int room) {
    const View labels = recorder.inputs[0];
    const View table = recorder.output;
    const std::optional<View> image = recorder.inputs.size() > 1 ? std::optional(recorder.inputs[1]) : std::nullopt;
    if (!recorder.on_gpu()) {
        recorder.call([=] { tally_on_cpu(labels, image, table, room); });
        return;
    }
    // Without an image, no channels.
    const Format format = image ? image->format : Format{}.as_data();
    const StripKernel strips(objects_measure_source, 16,
                             format_defines(format, {{"SAMPLE_BITS", sample_bits_name(format.type)},
                                                     {"STRAIGHT_RIMS", std::to_string(straight_rims)},
                                                     {"DIAGONAL_RIMS", std::to_string(diagonal_rims)},
                                                     {"MIXED_RIMS", std::to_string(mixed_rims)}}));
    const int threads = recorder.device.max_threads();
    const int groups = std::min(divide_up(room, 16 * threads), 1024);
    launch_on(recorder, strips.kernel, "clear_records", groups, {},
              {table.buffer, launch_highest(recorder), room, groups * threads});
    for (int pass = 0; pass < (format.type == PixelType::f32 ? 2 : 1); ++pass)
        strips.launch(recorder, "tally_objects", {image.value_or(labels)}, {table.buffer, pass});
}

std::vector<Stage> lower_measure(const Arguments& arguments, const std::vector<Format>& inputs) {
    require_countable(inputs[0]);
    require_same_size(inputs);
    const std::int64_t pixels = inputs[0].pixels();
    const std::size_t bytes = record_bytes(inputs.size() > 1 ? inputs[1].color_channels() : 0);
    const auto most = static_cast<std::int64_t>((std::numeric_limits<std::uint32_t>::max() - sizeof(Header)) / bytes);
    const int room = room_for(inputs[0], arguments,
                              std::min({(pixels + 1) / 2, std::max<std::int64_t>(1 << 20, pixels / 16), most}));
    if (room > most)
        throw UsageError(fmt::format("a table of 4 GiB holds {} of these objects; lower max_objects to that", most));

    Stages stages(inputs);
    std::vector from{stages.add_chain(labels_stages(inputs[0]), Stages::port(0))};
    if (inputs.size() > 1) from.push_back(Stages::port(1));
    // The work depends on the objects, and all that an empty image needs is its reading.
    stages.add({.shape = Shape::whole,
                .output = table_format(sizeof(Header) + room * bytes, read_records),
                .arithmetic = 0,
                .record = [room](Recorder& recorder) { record_measure(recorder, room); }},
               from);
    return stages.finish();
}

}  // namespace

Operation measure_operation() {
    return {.name = "measure",
            .family = "Objects",
            .help =
                "A row for each label but 0, as scikit-image's regionprops: area, bounding box, centroid and "
                "perimeter, and with an image the mean, min, max and sum of each colour channel.",
            .ports = {labels_port(), "image"},
            .optional_ports = 1,
            .result = {"table", ValueKind::table},
            .parameters = {room_parameter(
                "half the pixels up to 1048576, or a sixteenth of the pixels where that is more")},
            .float_tolerance = 1e-8,
            .lower = lower_measure};
}

}  // namespace pixelbench::kernels
