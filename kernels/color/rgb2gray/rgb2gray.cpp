#include <cmath>
#include "kernels/color/conversion.hpp"
#include "kernels/color/rgb2gray/rgb2gray.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation rgb2gray_operation() {
    return {.name = "rgb2gray",
            .family = "Colour",
            .help = "The weighted sum of red, green and blue; grey passes through.",
            .parameters = {choice_parameter("weights", "bt601 is 0.299, 0.587, 0.114; bt709 is 0.2126, 0.7152, 0.0722.",
                                            {"bt601", "bt709"})},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                const Format& input = inputs[0];
                if (input.channels < 3) return {convert_stage(input, input.type)};
                // Whole-number weights keep an 8-bit sum exact, and a factor a hair too large makes its ties round up.
                std::vector<float> values{2990, 5870, 1140, std::nextafter(1e-4F, 1.0F)};
                if (arguments.text("weights") == "bt709") values = {2126, 7152, 722, values.back()};
                return {{.output = input.with_channels(input.channels - 2),
                         .finish = Finish::round,
                         .arithmetic = 6,
                         .values = values,
                         .body = color_rgb2gray_body}};
            }};
}

}  // namespace pixelbench::kernels
