#include <fmt/core.h>

#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/color/pick.hpp"
#include "kernels/combine/combination.hpp"
#include "kernels/filter/guided/guided.cl.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

using Handle = Stages::Handle;

Handle as_floats(Stages& stages, const std::vector<Format>& inputs, int port) {
    if (inputs[port].type == PixelType::f32) return Stages::port(port);
    return stages.add(convert_stage(inputs[port], PixelType::f32), {Stages::port(port)});
}

/// The second input as floats, with a channel for each of the first's.
Handle add_guide(Stages& stages, const std::vector<Format>& inputs) {
    const Format& image = inputs[0];
    const Format& guide = inputs[1];
    if (guide.width != image.width || guide.height != image.height) {
        throw UsageError(fmt::format("the guide must have the image's size, but they are {} and {}", describe(guide),
                                     describe(image)));
    }
    if (guide.color_channels() != 1 && guide.color_channels() != image.color_channels()) {
        throw UsageError(fmt::format("the guide is {} and the image {}; make the guide grey, as with rgb2gray",
                                     layout_of(guide), layout_of(image)));
    }
    const Handle floats = as_floats(stages, inputs, 1);
    if (guide.with(image.type) == image) return floats;
    std::vector<Pick> picks(image.channels);
    for (int channel = 0; channel < image.channels; ++channel)
        picks[channel].channel = channel % guide.color_channels();
    Stage spread = pick_stage({guide.with(PixelType::f32)}, picks);
    spread.output = image.with(PixelType::f32);
    return stages.add(std::move(spread), {floats});
}

std::vector<Stage> lower_guided(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format floats = inputs[0].with(PixelType::f32);
    const int size = 2 * arguments.integer("radius") + 1;
    const std::vector weights(size, 1.0 / size);
    Stages stages(inputs);
    const auto mean = [&](Handle of) {
        return stages.add_chain(
            separable_stages(floats, weights, weights, {.border = border_of(arguments), .averages = true}), of);
    };
    const auto point = [&](int variant, double value, const std::vector<Handle>& from) {
        return stages.add({.output = floats,
                           .arithmetic = 3.0 * floats.color_channels(),
                           .values = {static_cast<float>(value)},
                           .body = filter_guided_body,
                           .variant = variant},
                          from);
    };
    const auto covariance_of = [&](Handle first, Handle first_mean, Handle second, Handle second_mean) {
        const Handle product = stages.add(combination_stage(floats, Combination::multiply), {first, second});
        return point(0, -1, {mean(product), first_mean, second_mean});
    };

    const bool guides_itself = inputs.size() == 1;
    const Handle image = as_floats(stages, inputs, 0);
    const Handle guide = guides_itself ? image : add_guide(stages, inputs);
    const Handle image_mean = mean(image);
    const Handle guide_mean = guides_itself ? image_mean : mean(guide);
    const Handle covariance = covariance_of(image, image_mean, guide, guide_mean);
    const Handle variance = guides_itself ? covariance : covariance_of(guide, guide_mean, guide, guide_mean);
    const Handle slope = point(1, arguments.number("epsilon"), {covariance, variance});
    const Handle offset = point(0, -1, {image_mean, slope, guide_mean});
    const Handle result = point(0, 1, {mean(offset), mean(slope), guide});
    if (inputs[0] != floats) stages.add(convert_stage(floats, inputs[0].type), {result});
    return stages.finish();
}

}  // namespace

Operation guided_operation() {
    return {.name = "guided",
            .family = "Filter",
            .help =
                "He's guided filter: smooths, but keeps the edges of the guide, or else the image's own. Each colour "
                "channel is fitted to a grey guide, or to the same channel of one like the image.",
            .ports = {"image", "guide"},
            .optional_ports = 1,
            .parameters = {{.name = "radius",
                            .kind = Kind::integer,
                            .help = "The square windows are 2 radius + 1 wide.",
                            .default_value = 4.0,
                            .minimum = 1,
                            .maximum = 127,
                            .slider = {{1, 30}}},
                           {.name = "epsilon",
                            .help = "Detail of less variance than this is smoothed, on a scale where white is 1.",
                            .default_value = 0.01,
                            .minimum = 1e-9,
                            .slider = {{0.0001, 0.1}}},
                           border_parameter()},
            .lower = lower_guided};
}

}  // namespace pixelbench::kernels
