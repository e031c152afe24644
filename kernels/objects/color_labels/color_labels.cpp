#include <cstring>

#include "core/device/cpu/parallel.hpp"
#include "core/graph/operation.hpp"
#include "core/image/label_color.hpp"
#include "kernels/objects/blocks.hpp"
#include "kernels/objects/color_labels/color_labels.cl.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/over_image.hpp"
#include "kernels/objects/strips.hpp"

namespace pixelbench::kernels {
namespace {

/// From label 1 on, with red in the lowest byte.
constexpr auto palette = [] {
    std::array<std::uint32_t, label_color_period> words{};
    for (std::uint32_t i = 0; i < words.size(); ++i) {
        const auto [red, green, blue] = label_color(i + 1);
        words[i] = red | green << 8 | blue << 16;
    }
    return words;
}();

void color_row(const std::uint32_t* labels, std::byte* to, int width) {
    for (const std::uint32_t* end = labels + width; labels < end; labels += block_pixels, to += 3 * block_pixels) {
        if (is_all(labels, 0)) {
            std::memset(to, 0, 3 * block_pixels);
            continue;
        }
        for (int i = 0; i < block_pixels; ++i) {
            const std::uint32_t color = labels[i] != 0 ? palette[(labels[i] - 1) % label_color_period] : 0;
            std::memcpy(to + 3 * i, &color, 3);
        }
    }
}

void record_color_labels(Recorder& recorder) {
    const View labels = recorder.inputs[0];
    const View output = recorder.output;
    if (recorder.on_gpu()) {
        StripKernel(objects_color_labels_source, 2, {{"PERIOD", std::to_string(label_color_period)}})
            .launch(recorder, "color_labels", {output},
                    {recorder.constant(std::vector<float>(palette.begin(), palette.end()))});
        return;
    }
    recorder.call([=] {
        parallel_ranges(labels.format.height, row_grain(labels.format), [&](int begin, int end) {
            for (int y = begin; y < end; ++y)
                color_row(labels.row<std::uint32_t>(y), output.row(y), labels.format.width);
        });
    });
}

}  // namespace

Operation color_labels_operation() {
    return {.name = "color_labels",
            .family = "Objects",
            .help =
                "Gives each label a colour far from those of the next ones, in u8 RGB; 0 is black, or shows the "
                "image, without its alpha.",
            .ports = {labels_port(), "image"},
            .optional_ports = 1,
            .parameters = {opacity_parameter(0.4)},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                std::vector<Stage> stages = labels_stages(inputs[0]);
                stages.push_back({.shape = Shape::whole,
                                  .output = mask_format(inputs[0]).with_channels(3),
                                  .arithmetic = 0,
                                  .record = record_color_labels});
                return over_image(std::move(stages), inputs, arguments);
            }};
}

}  // namespace pixelbench::kernels
