#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/combine/combination.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// Its kernel has 249 weights.
constexpr double largest_sigma = 31;

std::vector<Stage> lower_difference_of_gaussians(const Arguments& arguments, const std::vector<Format>& inputs) {
    const double low = arguments.number("low_sigma");
    const double high = arguments.number("high_sigma") > 0 ? arguments.number("high_sigma") : 1.6 * low;
    if (high < low || high > largest_sigma) {
        throw UsageError(fmt::format("high_sigma is {:g}; set it between low_sigma, which is {:g}, and {:g}", high, low,
                                     largest_sigma));
    }
    const Format floats = inputs[0].with(PixelType::f32);
    Stages stages(inputs);
    const Stages::Handle image =
        inputs[0] == floats ? Stages::port() : stages.add(convert_stage(inputs[0], floats.type), {Stages::port()});
    const auto blurred = [&](double sigma) {
        const std::vector<double> weights = gaussian_weights(2 * static_cast<int>(std::lround(4 * sigma)) + 1, sigma);
        return stages.add_chain(
            separable_stages(floats, weights, weights, {.border = border_of(arguments), .averages = true}), image);
    };
    stages.add(combination_stage(floats, Combination::subtract), {blurred(low), blurred(high)});
    return stages.finish();
}

}  // namespace

Operation difference_of_gaussians_operation() {
    return {.name = "difference_of_gaussians",
            .family = "Filter",
            .help =
                "Keeps the features between two sizes, as in scikit-image: a blur less a wider one, each cut off at "
                "4 sigma. The result is signed f32, on a scale where white is 1.",
            .parameters = {{.name = "low_sigma",
                            .help = "The narrower blur's standard deviation in pixels.",
                            .default_value = 1.0,
                            .minimum = 0,
                            .maximum = largest_sigma,
                            .slider = {{0.3, 10}}},
                           {.name = "high_sigma",
                            .help = "The wider one's; 0 takes 1.6 low_sigma.",
                            .default_value = 0.0,
                            .minimum = 0,
                            .maximum = largest_sigma,
                            .slider = {{0, 20}}},
                           border_parameter(Border::replicate)},
            .lower = lower_difference_of_gaussians};
}

}  // namespace pixelbench::kernels
