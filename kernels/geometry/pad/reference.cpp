#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference pad_reference() {
    return {.cases = {"left=21 top=2 right=19 bottom=5 fill=20%", "left=1 bottom=1"},
            .define = [](const Arguments& arguments, const Pictures& inputs) {
                const Picture& in = inputs[0];
                const int left = arguments.integer("left");
                const int top = arguments.integer("top");
                const std::string& border = arguments.text("border");
                const double fill = arguments.level("fill", in.format.type);
                const cv::Rect inside(left, top, in.format.width, in.format.height);
                return Picture(in.format.with_size(inside.br().x + arguments.integer("right"),
                                                   inside.br().y + arguments.integer("bottom")),
                               [&](int x, int y, int c) {
                                   return border == "constant" && !inside.contains({x, y})
                                              ? fill
                                              : in.beyond(x - left, y - top, c, border);
                               });
            }};
}

}  // namespace pixelbench
