#include "kernels/color/conversion.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

Operation convert_operation() {
    return {.name = "convert",
            .family = "Colour",
            .help = "Changes the pixel type and rescales the range: white is 255, 65535 or 1.",
            .parameters = {{.name = "to",
                            .kind = Kind::choice,
                            .help = "The new pixel type.",
                            .initial = std::string("f32"),
                            .choices = {"u8", "u16", "f32"}}},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) -> std::vector<Stage> {
                return {convert_stage(inputs[0], parse_pixel_type(arguments.text("to")))};
            }};
}

}  // namespace pixelbench::kernels
