#include "tests/kernels/definitions.hpp"

namespace pixelbench {

Reference morphology_reference() {
    return {.cases = {"mode=gradient", "mode=open", "mode=close shape=cross", "mode=tophat", "mode=blackhat"},
            // The parts are tried on the other formats as erode, dilate and arithmetic.
            .inputs =
                [](const Format& first) {
                    return std::vector(first.type == PixelType::f32 && first.channels != 1 ? 0 : 1, first);
                },
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    const auto less = [](const Picture& a, const Picture& b) {
                        return a.with_colors([&](int x, int y, int c) { return a(x, y, c) - b(x, y, c); });
                    };
                    const std::string& mode = arguments.text("mode");
                    if (mode == "gradient") return less(extreme(in, arguments, true), extreme(in, arguments, false));
                    const bool closes = mode == "close" || mode == "blackhat";
                    const Picture both = extreme(extreme(in, arguments, closes), arguments, !closes);
                    return mode == "tophat" ? less(in, both) : mode == "blackhat" ? less(both, in) : both;
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format&) {
                    const std::map<std::string, int> modes{{"open", cv::MORPH_OPEN},
                                                           {"close", cv::MORPH_CLOSE},
                                                           {"gradient", cv::MORPH_GRADIENT},
                                                           {"tophat", cv::MORPH_TOPHAT},
                                                           {"blackhat", cv::MORPH_BLACKHAT}};
                    cv::Mat out;
                    if (arguments.text("border") == "reflect101")
                        cv::morphologyEx(inputs[0], out, modes.at(arguments.text("mode")),
                                         structuring_element(arguments));
                    return out;
                }};
}

}  // namespace pixelbench
