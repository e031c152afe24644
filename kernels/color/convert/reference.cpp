#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference convert_reference() {
    return {.cases = {"to=u8", "to=u16", "to=f32"},
            .define = [](const Arguments& arguments,
                         const Pictures& inputs) { return inputs[0].rescaled(parse_pixel_type(arguments.text("to"))); },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    inputs[0].convertTo(
                        out, CV_64F,
                        double{full_scale(parse_pixel_type(arguments.text("to")))} / full_scale(format.type));
                    return out;
                }};
}

}  // namespace pixelbench
