#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <ostream>

#include "tests/codec/libjpeg.hpp"
#include "tests/codec/on_device.hpp"

namespace pixelbench::kernels::jpeg {

inline constexpr std::array all_samplings{Sampling::grey, Sampling::ycc444, Sampling::ycc422, Sampling::ycc420};

inline std::ostream& operator<<(std::ostream& stream, Refusal refusal) {
    return stream << reason_of(refusal);
}

template <class Element>
testing::AssertionResult same_elements(const std::vector<Element>& expected, const std::vector<Element>& actual) {
    if (expected == actual) return testing::AssertionSuccess();
    return testing::AssertionFailure() << actual.size() << " elements for " << expected.size() << ", differing at "
                                       << std::ranges::mismatch(expected, actual).in1 - expected.begin();
}

/// The device took the file, libjpeg has no complaint about it, and the pixels are the same.
inline testing::AssertionResult decoded_as_libjpeg(const Bytes& file, const Decoded& decoded) {
    if (decoded.refusal != Refusal::none) return testing::AssertionFailure() << "refused: " << decoded.refusal;
    const std::optional<Pixels> expected = libjpeg_decode(file);
    if (!expected) return testing::AssertionFailure() << "libjpeg fails or warns";
    return same_elements(expected->samples, decoded.pixels.samples);
}

/// A picture and how to compress it.
struct Example {
    Content content = Content::photo;
    int width = 0;
    int height = 0;
    FileSettings settings;
    unsigned seed = 1;

    [[nodiscard]] Layout layout() const { return {width, height, settings.sampling}; }
    [[nodiscard]] Pixels pixels() const {
        std::mt19937 random(seed);
        return make_picture(content, width, height, layout().components(), random);
    }
    [[nodiscard]] Bytes file() const { return libjpeg_encode(pixels(), settings); }
};

inline std::ostream& operator<<(std::ostream& stream, const Example& example) {
    constexpr std::array samplings{"grey", "4:4:4", "4:2:2", "4:2:0"};
    const FileSettings& settings = example.settings;
    return stream << fmt::format(
               "{} {}x{} {}, quality {}, {} tables, restart interval {}, seed {}", name_of(example.content),
               example.width, example.height, samplings[static_cast<int>(settings.sampling)], settings.quality,
               settings.optimised ? "optimised" : "standard", settings.restart_interval, example.seed);
}

/// Consecutive numbers cover each quality, and each pair of content and sampling.
inline Example drawn_example(int number) {
    std::mt19937 random(number);
    const auto side = [&] { return draw(random, 1, draw(random, 0, 2) == 0 ? 20 : 260); };
    const int width = side();
    const int height = side();
    const bool optimised = draw(random, 0, 1) == 1;
    const int interval = draw(random, 0, 1) == 0 ? 0 : draw(random, 1, 1 << draw(random, 0, 7));
    return {all_contents[number % all_contents.size()],
            width,
            height,
            {all_samplings[(number + number / 100) % 4], number % 100 + 1, optimised, interval},
            static_cast<unsigned>(number)};
}

}  // namespace pixelbench::kernels::jpeg
