
#include "core/graph/stages.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/linear.hpp"
#include "kernels/filter/unsharp/unsharp.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation unsharp_operation() {
    return {.name = "unsharp",
            .family = "Filter",
            .help = "Sharpens by adding what a Gaussian blur would take away.",
            .parameters = {{.name = "sigma",
                            .help = "The blur's standard deviation in pixels.",
                            .default_value = 1.0,
                            .minimum = 0.1,
                            .maximum = 42,
                            .slider = {{0.3, 10}}},
                           {.name = "amount",
                            .help = "How much of the detail is added.",
                            .default_value = 1.0,
                            .minimum = 0,
                            .maximum = 10,
                            .slider = {{0, 4}}},
                           {.name = "threshold",
                            .kind = Kind::level,
                            .help = "So much of each detail is left alone, which spares noise.",
                            .default_value = std::string("0%"),
                            .minimum = 0},
                           border_parameter()},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                const Format& input = inputs[0];
                const std::vector<double> weights = gaussian_weights(0, arguments.number("sigma"));
                std::vector<Stage> blur =
                    separable_stages(input, weights, weights,
                                     {.border = border_of(arguments), .alpha = Alpha::weighted, .averages = true});
                blur.back().output.type = PixelType::f32;
                for (Stage& part : blur.back().cpu_parts) part.output.type = PixelType::f32;
                Stages stages(inputs);
                const Stages::Handle blurred = stages.add_chain(std::move(blur), Stages::port());
                stages.add({.output = input,
                            .arithmetic = 6.0 * input.color_channels(),
                            .values = {static_cast<float>(arguments.number("amount")),
                                       static_cast<float>(arguments.level("threshold", input.type))},
                            .body = filter_unsharp_body},
                           {Stages::port(), blurred});
                return stages.finish();
            }};
}

}  // namespace pixelbench::kernels
