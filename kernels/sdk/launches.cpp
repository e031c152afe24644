#include "kernels/sdk/launches.hpp"

#include <fmt/core.h>

namespace pixelbench::kernels {

Defines format_defines(const Format& format, const Defines& more) {
    Defines defines{{"CHANNELS", std::to_string(format.channels)},
                    {"COLORS", std::to_string(format.color_channels())},
                    {"SAMPLE_BYTES", std::to_string(sample_bytes(format.type))},
                    {"FULL_SCALE", fmt::format("{:.1f}f", full_scale(format.type))}};
    defines.insert(defines.end(), more.begin(), more.end());
    return defines;
}

void launch_on(Recorder& recorder, const ImageKernel& kernel, const std::string& entry, int groups,
               const std::vector<View>& images, const std::vector<KernelArgument>& arguments) {
    Launch launch{
        .defines = kernel.defines, .entry = entry, .groups = {groups, 1, 1}, .threads = recorder.device.max_threads()};
    for (const std::string_view source : kernel.sources) launch.source += source;
    for (const View& image : images) {
        launch.arguments.emplace_back(image.buffer);
        launch.arguments.emplace_back(static_cast<int>(image.pitch));
    }
    launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
    recorder.launch(launch);
}

int row_grain(const Format& format) {
    return static_cast<int>(divide_up<std::size_t>(1 << 18, format.pitch()));
}

}  // namespace pixelbench::kernels
