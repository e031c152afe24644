#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/filter/deconvolve/deconvolve.cl.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// The stages that spread each point, or, if `backwards`, gather it again.
std::vector<Stage> spreading_stages(const Format& floats, const Arguments& arguments, bool backwards) {
    const LinearFilter filter{.border = border_of(arguments), .averages = true};
    Matrix psf = arguments.matrix("psf");
    if (psf.cells == std::vector{0.0}) {
        const std::vector<double> weights = gaussian_weights(0, arguments.number("sigma"));
        return separable_stages(floats, weights, weights, filter);
    }
    const double sum = std::reduce(psf.cells.begin(), psf.cells.end());
    if (std::ranges::min(psf.cells) < 0 || sum == 0)
        throw UsageError("psf is the image of a point, so no cell of it may be negative, and one must be above 0");
    for (double& cell : psf.cells) cell /= sum;
    if (!backwards) std::ranges::reverse(psf.cells);
    return {dense_stage(floats, psf, filter)};
}

std::vector<Stage> lower_deconvolve(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format floats = inputs[0].with(PixelType::f32);
    const std::vector<Stage> spread = spreading_stages(floats, arguments, false);
    const std::vector<Stage> gather = spreading_stages(floats, arguments, true);
    Stages stages(inputs);
    const auto point = [&](int variant, const std::vector<Stages::Handle>& from) {
        return stages.add({.output = floats,
                           .arithmetic = (variant == 0 ? 0.0 : 2.0) * floats.color_channels(),
                           .body = filter_deconvolve_body,
                           .variant = variant},
                          from);
    };
    const Stages::Handle image =
        inputs[0] == floats ? Stages::port() : stages.add(convert_stage(inputs[0], floats.type), {Stages::port()});
    Stages::Handle estimate = point(0, {image});
    for (int round = arguments.integer("iterations"); round > 0; --round) {
        const Stages::Handle ratio = point(1, {image, stages.add_chain(spread, estimate)});
        estimate = point(2, {estimate, stages.add_chain(gather, ratio)});
    }
    if (inputs[0] != floats) stages.add(convert_stage(floats, inputs[0].type), {estimate});
    return stages.finish();
}

}  // namespace

Operation deconvolve_operation() {
    return {.name = "deconvolve",
            .family = "Filter",
            .help =
                "Undoes a known blur by Richardson and Lucy's method, for samples that are not negative. With "
                "border=constant it is scikit-image's richardson_lucy; f32 is not clipped.",
            .parameters = {{.name = "sigma",
                            .help = "The standard deviation in pixels of a Gaussian blur, 6 sigma + 1 wide.",
                            .default_value = 1.5,
                            .minimum = 0.1,
                            .maximum = 42,
                            .slider = {{0.3, 6}}},
                           {.name = "iterations",
                            .kind = Kind::integer,
                            .help = "More of them sharpen more, and bring out more noise.",
                            .default_value = 10.0,
                            .minimum = 1,
                            .maximum = 200,
                            .slider = {{1, 50}}},
                           {.name = "psf",
                            .kind = Kind::matrix,
                            .help = "The image of a point, up to 31x31 and of any sum; 0 takes the Gaussian.",
                            .default_value = parse_matrix("0"),
                            .minimum = 1,
                            .maximum = 31},
                           border_parameter()},
            .lower = lower_deconvolve};
}

}  // namespace pixelbench::kernels
