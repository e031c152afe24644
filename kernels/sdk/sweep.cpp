#include "kernels/sdk/sweep.hpp"

#include <algorithm>

#include "kernels/sdk/sweep.cl.hpp"

namespace pixelbench::kernels {

QuadSweep::QuadSweep(const Recorder& recorder, std::string_view source, const Defines& defines) {
    const Format& format = recorder.inputs[0].format;
    // About 48 bytes in flight a thread. A CPU that runs kernels gains nothing by that, and compiles for longer.
    const int rows = recorder.device.info().is_gpu ? std::clamp(12 / format.pixel_bytes(), 1, 8) : 1;
    patches =
        divide_up(format.width, 128) * divide_up(recorder.part.rows.count(), recorder.device.max_threads() / 32 * rows);
    few_groups = divide_up(patches, divide_up(patches, 1024));
    kernel = {{sdk_sweep_source, source}, format_defines(format, defines)};
    kernel.defines.emplace_back("SWEEP_ROWS", std::to_string(rows));
}

void QuadSweep::launch(Recorder& recorder, const std::string& entry, int groups, const View& image,
                       std::vector<KernelArgument> arguments) const {
    const Range rows = recorder.part.rows;
    arguments.insert(arguments.begin(), {image.format.width, rows.begin - image.held.rows.begin,
                                         rows.end - image.held.rows.begin, groups});
    launch_on(recorder, kernel, entry, groups, {image}, arguments);
}

}  // namespace pixelbench::kernels
