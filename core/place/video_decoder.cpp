#include "core/place/video_decoder.hpp"

#include "core/device/cpu/parallel.hpp"
#include "core/device/device.hpp"
#include "core/files/video/video_file.hpp"

namespace pixelbench {
namespace {

/// A generous guess at what a core takes to decode, for each byte of a video and for each frame.
constexpr double cpu_ms_per_coded_byte = 1e-4;
constexpr double cpu_ms_per_frame = 2;
/// A hopeful guess for NVDEC on one stream: 1080p at 960 frames a second, where an H100 gives 600 to 700.
constexpr double nvdec_ms_per_pixel = 5e-7;

struct Pace {
    double frame_ms = 0;
    double pixels = 0;
};

/// Once the decoder has started; none if the device does not take the video.
std::optional<Pace> decoding_pace(const std::string& path, Device* device) {
    // More than a decoder's threads work ahead.
    constexpr int starting_frames = 24;
    constexpr int timed_frames = 72;
    VideoFile video(path, 0, device);
    if (video.count() < starting_frames + timed_frames) return std::nullopt;
    // As in a batch, whose memory is pooled. Fresh pages can cost more than the decoding.
    Image room;
    const auto allocate = [&](const Format& format) { return format == room.format() ? room : room = Image(format); };
    double pixels = 0;
    Stopwatch clock;
    for (int page = 0; page < starting_frames + timed_frames && video.device_refusal().empty(); ++page) {
        if (page == starting_frames) clock = {};
        const ImageFile frame = video.read(page, allocate);
        pixels = static_cast<double>((frame.yuv ? frame.yuv->image() : frame.image.format()).pixels());
    }
    if (!video.device_refusal().empty()) return std::nullopt;
    return Pace{clock.elapsed_ms() / timed_frames, pixels};
}

}  // namespace

std::string gpu_for_video(Engine& engine, const Batch& batch, double waking_ms) try {
    const std::string& path = batch.items.front().input;
    const auto frames = static_cast<double>(batch.items.size());
    const double frame_bytes = static_cast<double>(std::filesystem::file_size(path)) / VideoFile(path).count();
    if (frames * (cpu_ms_per_frame + cpu_ms_per_coded_byte * frame_bytes) / cpu_threads() < waking_ms) return {};
    Device* gpu = engine.devices.first_gpu();
    if (gpu == nullptr) return {};
    const std::optional<Pace> on_cpu = decoding_pace(path, nullptr);
    if (!on_cpu || frames * (on_cpu->frame_ms - nvdec_ms_per_pixel * on_cpu->pixels) < waking_ms) return {};
    gpu->open();
    const std::optional<Pace> on_gpu = gpu->video_port() == nullptr ? std::nullopt : decoding_pace(path, gpu);
    // It is awake now.
    return on_gpu && on_gpu->frame_ms < on_cpu->frame_ms ? gpu->info().id : "";
} catch (const Error&) {
    // The batch will meet the same fault, and report it.
    return {};
}

}  // namespace pixelbench
