#include "tests/kernels/reference.hpp"

namespace pixelbench {

Reference merge_reference() {
    return {.cases = {""},
            .inputs =
                [](const Format& first) {
                    const Format gray = first.with_channels(1);
                    if (first.last_is_data && first.channels == 2) return std::vector{gray, gray, first};
                    return first.channels == 3
                               ? std::vector{first, gray}
                               : std::vector(std::max(first.channels, 2) + (first.channels == 2 ? 1 : 0), gray);
                },
            .define =
                [](const Arguments&, const Pictures& inputs) {
                    int channels = 0;
                    for (const Picture& input : inputs) channels += input.format.channels;
                    return Picture(inputs[0].format.with_channels(channels).as_data(inputs.back().format.last_is_data),
                                   [&](int x, int y, int c) {
                                       auto input = inputs.begin();
                                       for (; c >= input->format.channels; ++input) c -= input->format.channels;
                                       return (*input)(x, y, c);
                                   });
                },
            .opencv =
                [](const Arguments&, const Mats& inputs, const Format&) {
                    cv::Mat out;
                    cv::merge(inputs, out);
                    return out;
                }};
}

}  // namespace pixelbench
