#include <fmt/core.h>

#include <atomic>
#include <limits>
#include <utility>

#include "core/device/cpu/parallel.hpp"
#include "core/error.hpp"
#include "kernels/objects/blocks.hpp"
#include "kernels/objects/components.hpp"
#include "kernels/objects/counting.hpp"
#include "kernels/objects/filter_objects/filter_objects.cl.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/room.hpp"
#include "kernels/objects/strips.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

using Label = std::uint32_t;

struct Rule {
    /// At least 1, so that absent labels get no number.
    int least = 1;
    int most = 0;
    bool keeps_edge = true;
    int room = 0;
};

template <class Function>
void for_each_row(const View& labels, Function function) {
    parallel_ranges(labels.format.height, row_grain(labels.format), [&](int begin, int end) {
        for (int y = begin; y < end; ++y) function(labels.row<Label>(y), y);
    });
}

/// Calls `visit(label, length)` for each run of one label, 0 included.
template <class Visit>
void for_each_run(const Label* row, int width, Visit visit) {
    for (int start = 0, x = 0; start < width; start = x) {
        while (x + block_pixels <= width && row[x + block_pixels - 1] == row[start] && is_all(row + x, row[start]))
            x += block_pixels;
        while (x < width && row[x] == row[start]) ++x;
        visit(row[start], x - start);
    }
}

Label highest_of(const View& labels) {
    std::atomic<Label> highest = 0;
    for_each_row(labels, [&](const Label* row, int) {
        Label most = 0;
        for_each_run(row, labels.format.width, [&](Label label, int) { most = std::max(most, label); });
        for (Label known = highest; known < most && !highest.compare_exchange_weak(known, most);) {
        }
    });
    return highest;
}

/// `entries` has a word for each label: first its area, and then its new number.
void filter_on_cpu(const View& labels, const View& output, const Rule& rule, Label* entries) {
    const int width = labels.format.width;
    const int height = labels.format.height;
    const Label highest = highest_of(labels);
    require_room(highest, rule.room);
    std::fill_n(entries, highest + 1, 0);
    for_each_row(labels, [&](const Label* row, int) {
        Label current = 0;
        Label area = 0;
        const auto hand_in = [&] { std::atomic_ref(entries[current]).fetch_add(std::exchange(area, 0)); };
        for_each_run(row, width, [&](Label label, int length) {
            if (label == 0) return;
            if (label != current && area != 0) hand_in();
            current = label;
            area += length;
        });
        if (area != 0) hand_in();
    });
    for (int y = 0; y < height && !rule.keeps_edge; ++y) {
        const int step = y == 0 || y == height - 1 ? 1 : std::max(width - 1, 1);
        for (int x = 0; x < width; x += step) entries[labels.row<Label>(y)[x]] = 0;
    }
    for (Label label = 1, count = 0; label <= highest; ++label) {
        const auto area = static_cast<int>(entries[label]);
        entries[label] = area >= rule.least && area <= rule.most ? ++count : 0;
    }
    for_each_row(labels, [&](const Label* row, int y) {
        const auto paint = [&](auto* to, auto value_of) {
            for (int x = 0; x < width; x += block_pixels) {
                if (is_all(row + x, row[x])) {
                    const auto value = value_of(entries[row[x]]);
                    for (int i = 0; i < block_pixels; ++i) to[x + i] = value;
                    continue;
                }
                for (int i = x; i < std::min(x + block_pixels, width); ++i) to[i] = value_of(entries[row[i]]);
            }
        };
        if (output.format.type == PixelType::u32) return paint(output.row<Label>(y), [](Label kept) { return kept; });
        paint(output.row<std::uint8_t>(y), [](Label kept) -> std::uint8_t { return kept != 0 ? 255 : 0; });
    });
}

/// An image has no place to record a fault, so the host waits and looks.
void require_room_on_gpu(Recorder& recorder, const Buffer* highest, int room) {
    recorder.add_waiting([highest, room](Queue queue) {
        Label found = 0;
        const Memory host{sizeof(found), reinterpret_cast<std::byte*>(&found)};
        queue.set->download(queue.number, {&host, 0, highest->memory.get(), 0, host.bytes, true});
        require_room(found, room);
    });
}

void record_filter_objects(Recorder& recorder, const Rule& rule) {
    const View labels = recorder.inputs[0];
    const View output = recorder.output;
    const Buffer* entries = recorder.scratch((rule.room + std::size_t{1}) * sizeof(Label));
    if (!recorder.on_gpu()) {
        recorder.call([=] { filter_on_cpu(labels, output, rule, reinterpret_cast<Label*>(entries->memory->host)); });
        return;
    }
    // A mask's labels are our own, and have room.
    const bool as_mask = output.format.type == PixelType::u8;
    const Buffer* highest = launch_highest(recorder);
    if (!as_mask) require_room_on_gpu(recorder, highest, rule.room);
    const int groups = std::min(divide_up(rule.room, 16 * recorder.device.max_threads()), 512);
    const int threads = groups * recorder.device.max_threads();
    const Buffer* counts = recorder.scratch(groups * sizeof(Label));
    const StripKernel strips(objects_filter_objects_source, 16);
    launch_on(recorder, strips.kernel, "clear_areas", groups, {}, {entries, highest, threads});
    strips.launch(recorder, "add_areas", {}, {entries});
    for (int numbers = 0; numbers < 2; ++numbers) {
        if (numbers == 1) launch_running_sums(recorder, counts, groups);
        launch_on(recorder, strips.kernel, "number_kept", groups, {},
                  {entries, highest, threads, counts, rule.least, rule.most, rule.keeps_edge ? 1 : 0, numbers});
    }
    strips.launch(recorder, "paint_kept", {output}, {entries, as_mask ? 1 : 0});
}

std::vector<Stage> lower_filter_objects(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    require_countable(input);
    const bool are_labels = input.type == PixelType::u32;
    const auto most_components = static_cast<int>((input.pixels() + 1) / 2);
    const int most = arguments.integer("max_area");
    const Rule rule{.least = std::max(arguments.integer("min_area"), 1),
                    .most = most > 0 ? most : std::numeric_limits<int>::max(),
                    .keeps_edge = arguments.text("border") == "keep",
                    .room = are_labels ? room_for(input, arguments, most_components) : most_components};
    if (rule.least > rule.most)
        throw UsageError(fmt::format("min_area is {} and max_area {}, so nothing would stay", rule.least, rule.most));
    std::vector<Stage> stages;
    if (!are_labels) stages = label_stages(input, object_connectivity(arguments));
    stages.push_back({.shape = Shape::whole,
                      .output = are_labels ? input : mask_format(input),
                      .arithmetic = 1,
                      .record = [rule](Recorder& recorder) { record_filter_objects(recorder, rule); }});
    return stages;
}

Parameter area_parameter(std::string name, std::string help, double slider_end) {
    return {.name = std::move(name),
            .kind = Kind::integer,
            .help = std::move(help),
            .default_value = 0.0,
            .minimum = 0,
            .maximum = std::numeric_limits<int>::max(),
            .slider = {{0, slider_end}}};
}

}  // namespace

Operation filter_objects_operation() {
    return {.name = "filter_objects",
            .family = "Objects",
            .help =
                "Keeps the objects whose area lies in a range. Labels (u32) are numbered anew from 1, in their "
                "order; any other image is a mask, and gives one.",
            .ports = {labels_port()},
            .result = {"labels"},
            .parameters = {area_parameter("min_area", "The fewest pixels of an object that stays.", 2000),
                           area_parameter("max_area", "The most, or 0 for no limit.", 100'000),
                           choice_parameter("border", "What becomes of the objects that touch the image's edge.",
                                            {"keep", "remove"}),
                           object_connectivity_parameter(8, "Of a mask's objects, as for label."),
                           room_parameter("half the pixels")},
            .level_tolerance = 0,
            .lower = lower_filter_objects};
}

}  // namespace pixelbench::kernels
