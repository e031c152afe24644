#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/color/standardize/standardize.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_standardize(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const bool widens =
        input.color_channels() == 1 && (arguments.numbers("mean").size() == 3 || arguments.numbers("std").size() == 3);
    const Format output = input.with_channels(input.channels + (widens ? 2 : 0)).with(PixelType::f32);
    std::vector<float> values;
    for (const auto& [name, for_alpha] : {std::pair("mean", 0.0F), std::pair("std", 1.0F)}) {
        const std::vector<double> numbers = arguments.numbers(name);
        if (numbers.size() != 1 && std::ssize(numbers) != output.color_channels()) {
            throw UsageError(fmt::format("{} has {} numbers; for {} give one, or {}", name, numbers.size(),
                                         describe(input), input.color_channels() == 1 ? 3 : input.color_channels()));
        }
        for (int channel = 0; channel < 4; ++channel) {
            const bool is_color = channel < output.color_channels();
            values.push_back(is_color ? static_cast<float>(numbers[channel % numbers.size()]) : for_alpha);
        }
    }
    return {{.output = output,
             .arithmetic = 2.0 * output.channels + input.channels,
             .values = values,
             .body = color_standardize_body,
             .variant = widens ? 1 : 0}};
}

}  // namespace

Operation standardize_operation() {
    return {
        .name = "standardize",
        .family = "Colour",
        .help =
            "A network's input: converts to f32 with white at 1, and gives (x - mean) / std. Alpha is only converted.",
        .parameters = {{.name = "mean",
                        .kind = Kind::numbers,
                        .help = "One for all channels, or one for each; three make RGB of grey.",
                        .initial = std::string("0.485,0.456,0.406")},
                       {.name = "std",
                        .kind = Kind::numbers,
                        .help = "The standard deviation, likewise.",
                        .initial = std::string("0.229,0.224,0.225"),
                        .minimum = 1e-9}},
        .lower = lower_standardize};
}

}  // namespace pixelbench::kernels
