#include "kernels/time/across_pages.hpp"

#include "core/device/cpu/parallel.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/time/across_pages.cl.hpp"

namespace pixelbench::kernels {
namespace {

/// What a thread of across_pages.cl takes.
constexpr std::size_t unit_bytes = 16;

void record_across_pages(Recorder& recorder, const AcrossPages& across) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    const Format format = input.format;
    const Buffer* history = recorder.history(across.kept_pages * format.bytes());
    const Buffer* count = recorder.page_count();
    if (recorder.on_gpu()) {
        const ImageKernel kernel{{time_across_pages_source, across.source}, format_defines(format, across.defines)};
        const auto groups = static_cast<int>(divide_up(format.bytes(), unit_bytes * recorder.device.max_threads()));
        launch_on(
            recorder, kernel, "next_page", groups, {},
            {input.buffer, output.buffer, history, count, static_cast<std::int64_t>(format.bytes()), across.setting});
        launch_on(recorder, kernel, "count_page", 1, {}, {count});
        return;
    }
    recorder.call([=, setting = across.setting, on_host = across.on_host] {
        auto& earlier = *reinterpret_cast<std::uint32_t*>(count->memory->host);
        const std::size_t row_samples = format.pitch() / sample_bytes(format.type);
        parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
            on_host({format, begin * row_samples, (end - begin) * row_samples, earlier, setting, input.row(0),
                     output.row(0), history->memory->host});
        });
        ++earlier;
    });
}

}  // namespace

std::vector<Stage> stages_across_pages(const Format& format, const AcrossPages& across) {
    return {{.shape = Shape::whole,
             .output = format,
             .arithmetic = across.arithmetic * format.channels,
             .remap = {.reads = 1 + across.moved_pages},
             .record = [across](Recorder& recorder) { record_across_pages(recorder, across); }}};
}

}  // namespace pixelbench::kernels
