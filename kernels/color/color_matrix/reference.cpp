#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference color_matrix_reference() {
    return {.cases = {"matrix=sepia", "matrix=1.5,-0.7,0.1,3;0,-1,0.25,90.5;0.2,0.2,0.2,-0.125"},
            .define =
                [](const Arguments& arguments, const Pictures& inputs) {
                    const Picture& in = inputs[0];
                    const Matrix& matrix = arguments.matrix("matrix");
                    return Picture(in.format.with_channels(in.format.channels % 2 == 0 ? 4 : 3),
                                   [&](int x, int y, int c) {
                                       if (c == 3) return in(x, y, in.format.channels - 1);
                                       double sum = matrix.columns == 4 ? matrix.at(c, 3) : 0;
                                       for (int i = 0; i < 3; ++i)
                                           sum += matrix.at(c, i) * in(x, y, in.format.channels < 3 ? 0 : i);
                                       return sum;
                                   });
                },
            .opencv =
                [](const Arguments& arguments, const Mats& inputs, const Format& format) {
                    cv::Mat out;
                    if (format.channels == 3) cv::transform(inputs[0], out, to_mat(arguments.matrix("matrix")));
                    return out;
                }};
}

}  // namespace pixelbench
