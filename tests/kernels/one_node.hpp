// For tests of one node on images that they draw.
#pragma once

#include <gmock/gmock.h>

#include "core/graph/chain.hpp"
#include "tests/kernels/drawn.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench {

/// The chain's first node takes all of `inputs`.
inline Image run_chain(const std::string& device, const std::string& chain, const std::vector<Image>& inputs,
                       Configuration configuration = {}) {
    Pipeline pipeline = parse_chain(chain, test_engine().catalogue);
    Images sources;
    std::vector<std::string> ids;
    for (const Image& input : inputs) {
        ids.push_back(ids.empty() ? "in" : "in" + std::to_string(ids.size() + 1));
        if (pipeline.find(ids.back()) == nullptr) pipeline.nodes.push_back({ids.back(), "input"});
        sources[ids.back()] = input;
    }
    pipeline.find(chain.substr(0, chain.find(' ')))->inputs = ids;
    configuration.device = device;
    return run_poisoned(pipeline, sources, configuration).at("out");
}

class OneNode : public OnEachDevice {
protected:
    static Image run(const std::string& chain, const std::vector<Image>& inputs,
                     const Configuration& configuration = {GetParam()}) {
        return run_chain(configuration.device, chain, inputs, configuration);
    }

    static void expect_refusal(const std::string& chain, const std::vector<Format>& formats, const std::string& cause) {
        std::vector<Image> inputs(formats.size());
        std::ranges::transform(formats, inputs.begin(), [](const Format& format) { return noise_image(format); });
        EXPECT_THAT([&] { run(chain, inputs); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)))
            << chain;
    }

    static cv::Mat mat_of(const Image& image, int depth = CV_64F) {
        cv::Mat mat;
        to_mat(Picture(image)).convertTo(mat, depth);
        return mat;
    }
};

}  // namespace pixelbench
