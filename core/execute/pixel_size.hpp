// How a file's resolution follows its image through a pipeline.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "core/files/metadata.hpp"
#include "core/graph/check.hpp"

namespace pixelbench {

/// From the image of the source `input` to that of `node`, which lies downstream of it.
PixelSteps steps_between(const Analysis& analysis, const Catalogue& catalogue, const std::string& input,
                         const std::string& node);

/// Makes a measured resolution true of the image after those steps.
void follow_steps(ImageMetadata& metadata, const PixelSteps& steps);

/// The same for a batch, whose files mostly share a few formats. Any thread may use it.
class PixelSizes {
public:
    PixelSizes(const Pipeline& pipeline, const Catalogue& catalogue);

    /// Among calls, `sources` may differ in the format of `varying` alone.
    void follow(ImageMetadata& metadata, const Formats& sources, const std::string& varying, const std::string& input,
                const std::string& node);

private:
    const Pipeline& pipeline_;
    const Catalogue& catalogue_;
    bool ever_change_;
    std::mutex mutex_;
    /// By input, output, width and height. One analysis serves all outputs.
    std::map<std::tuple<std::string, std::string, int, int>, PixelSteps> known_;
};

}  // namespace pixelbench
