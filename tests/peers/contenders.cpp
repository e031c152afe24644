#include "tests/peers/contenders.hpp"

#include <fmt/core.h>

#include <opencv2/core/ocl.hpp>

#include "core/bench/ceilings.hpp"
#include "core/image/table.hpp"
#include "core/platform/shared_library.hpp"
#include "tests/peers/nvidia/peer.hpp"
#ifdef PIXELBENCH_CUDA
#include "gpu/cuda/cuda_queues.hpp"
#endif

namespace pixelbench {
namespace {

cv::Mat copy_as_mat(const Image& image) {
    if (!image.format().is_table()) return as_mat(image).clone();
    const Table table = table_of(image);
    return cv::Mat(table.cells, true).reshape(1, static_cast<int>(table.rows()));
}

template <class Mat>
Contender opencv_contender(const Contest& contest, Device& device, const std::string& label) {
    constexpr bool on_opencl = std::is_same_v<Mat, cv::UMat>;
    const auto mats = std::make_shared<std::array<Mat, 6>>();
    cv::ocl::setUseOpenCL(on_opencl);
    std::size_t next = 0;
    for (const auto& source : contest.sources) as_mat(source.second).copyTo(mats->at(next++));
    const auto sample = [mats, &device, &call = contest.peer_case.opencv] {
        auto& [in, in2, out, first, second, third] = *mats;
        cv::ocl::setUseOpenCL(on_opencl);
        device.probes().flush_caches();
        // OpenCV's queue does not profile, so its OpenCL time is the host's, and includes about 0.01 ms of launching.
        const Stopwatch watch;
        call({in, in2, out, {first, second, third}});
        if (on_opencl) cv::ocl::finish();
        return watch.elapsed_ms();
    };
    return {label, sample, [mats] { return cv::_InputArray(mats->at(2)).getMat().clone(); }};
}

}  // namespace

cv::Mat as_mat(const Image& image) {
    constexpr std::array depths{CV_8U, CV_16U, CV_32F, CV_32S};
    const Format& format = image.format();
    return {format.height, format.width, CV_MAKETYPE(depths.at(static_cast<int>(format.type)), format.channels),
            image.data(), format.pitch()};
}

Contender our_contender(Engine& engine, const Contest& contest, const std::string& device, Schedule schedule) {
    const Configuration configuration{device, schedule, Transfer::pinned};
    const auto job = std::make_shared<Job>(
        engine.devices, make_plan(engine, contest.pipeline, formats_of(contest.sources), configuration), configuration);
    job->allocate();
    job->load(contest.sources);
    // After several tasks the input's buffer may hold a later one's pixels. Where the time depends on what the image
    // shows, it is uploaded again.
    const std::vector<Step>& steps = job->plan().steps;
    const bool reloads = contest.peer_case.prepare && (steps.size() > 1 || steps.front().tasks.size() > 1);
    const auto sample = [job, mode = reloads ? Job::Mode::measured : Job::Mode::compute_only] {
        double ms = 0;
        for (const Span& span : job->run(mode).spans)
            ms += span.phase == Phase::compute ? span.end_ms - span.start_ms : 0;
        return ms;
    };
    job->run();
    return {fmt::format("ours, {}", name_of(schedule)), sample,
            [output = copy_as_mat(job->results().at("out"))] { return output; }};
}

std::vector<Contender> opencv_contenders(const Contest& contest, Device& device) {
    const PeerCase& peer_case = contest.peer_case;
    if (!peer_case.opencv) return {};
    if (device.on_host()) return {opencv_contender<cv::Mat>(contest, device, peer_case.library)};
    if (!device.info().id.starts_with("opencl") || peer_case.library != "OpenCV") return {};
    cv::ocl::setUseOpenCL(true);
    if (!cv::ocl::useOpenCL() || cv::ocl::Device::getDefault().name() != device.info().name) return {};
    return {opencv_contender<cv::UMat>(contest, device, opencv_opencl)};
}

#ifdef PIXELBENCH_CUDA
std::vector<Contender> nvidia_contenders(const Contest& contest, const Format& output, Device& device,
                                         const std::filesystem::path& folder) {
    // The device keeps them, and hands the same out again while one thread takes its queues in turn.
    auto* queues = dynamic_cast<gpu::CudaQueues*>(device.take_queues().get());
    if (queues == nullptr || folder.empty()) return {};
    const auto memories = std::make_shared<std::vector<std::shared_ptr<Memory>>>();
    PeerRequest request{.case_name = contest.peer_case.name, .stream = queues->stream(0)};
    request.allocate = [&](std::size_t bytes, const void* from) {
        const Memory& memory = *memories->emplace_back(device.allocate(MemoryKind::device, bytes));
        const Memory host{bytes, static_cast<std::byte*>(const_cast<void*>(from))};
        if (from != nullptr) queues->upload(0, {&host, 0, &memory, 0, bytes, true});
        return reinterpret_cast<void*>(memory.handle);  // NOLINT(*-no-int-to-ptr)
    };
    const auto on_device = [&](const Format& format, const void* from) {
        return DeviceImage{request.allocate(format.bytes(), from), static_cast<int>(format.pitch()), format.width,
                           format.height};
    };
    request.out = on_device(output, nullptr);
    for (const auto& [id, image] : contest.sources)
        (id == "in" ? request.in : request.in2) = on_device(image.format(), image.data());

    std::vector<Peer> peers;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        SharedLibrary({file.path()}, "a peer does not load").function<decltype(add_peers)>("add_peers")(request, peers);
    }
    std::vector<Contender> contenders;
    for (const Peer& peer : peers) {
        const Work work = [peer, queues](Queue queue) {
            if (queue.set != queues) throw Error("the peer would be timed on another stream than its own");
            if (const int status = peer.enqueue(); status < 0)
                throw Error(fmt::format("{} failed with status {}", peer.label, status));
        };
        const auto download = [=] {
            const Image image(output);
            const Memory host{output.bytes(), image.data()};
            work({queues});
            queues->download(0, {&host, 0, memories->front().get(), 0, host.bytes, true});
            return as_mat(image).clone();
        };
        contenders.push_back({peer.label, [&device, work] { return time_work(device, work, 1, true); }, download,
                              peer.tolerance, peer.stray_share, peer.faulty});
    }
    return contenders;
}
#else
std::vector<Contender> nvidia_contenders(const Contest&, const Format&, Device&, const std::filesystem::path&) {
    return {};
}
#endif

}  // namespace pixelbench
