#pragma once

#include <string>
#include <vector>

#include "core/graph/chain.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench {

inline const std::string edges_chain = "rgb2gray | gaussian size=5 | sobel | threshold level=25%";

inline Pipeline chain(const std::string& text) {
    return parse_chain(text, test_engine().catalogue);
}

inline Images noise_source(int width, int height, int channels = 3, PixelType type = PixelType::u8) {
    return {{"in", noise_image({width, height, channels, type})}};
}

/// A node written as in a chain, such as "gaussian size=3 device=cpu".
inline Node node(const std::string& id, const std::string& text, std::vector<std::string> inputs) {
    const Pipeline parsed = chain(text);
    Node made = *parsed.find(text.substr(0, text.find(' ')));
    made.id = id;
    made.inputs = std::move(inputs);
    return made;
}

/// A blur, combined with the original; `blur` and `combine` are further parameters.
inline Pipeline diamond(const std::string& blur = "", const std::string& combine = "") {
    return {{{"in", "input"},
             node("gray", "rgb2gray", {"in"}),
             node("blur", "gaussian size=5 " + blur, {"gray"}),
             node("sum", "axpy alpha=-0.5 " + combine, {"blur", "gray"}),
             {"out", "output", {"sum"}}}};
}

inline void expect_same_images(const Images& expected, const Images& actual) {
    ASSERT_EQ(expected.size(), actual.size());
    for (const auto& [id, image] : expected) EXPECT_TRUE(same_pixels(image, actual.at(id))) << "output " << id;
}

/// Expects the CPU's pixels, and that the device's allocator never held more than the configuration's limit.
inline void expect_within_limit(const Pipeline& pipeline, const Images& sources, const Configuration& configuration) {
    Device& device = test_engine().devices.at(configuration.device);
    device.trim();
    device.take_peak_bytes();
    const Images images = run_poisoned(pipeline, sources, configuration);
    const std::size_t peak = device.take_peak_bytes();
    EXPECT_GT(peak, 0U);
    EXPECT_LE(peak, configuration.memory_limit);
    expect_same_images(run_poisoned(pipeline, sources, {"cpu"}), images);
}

}  // namespace pixelbench
