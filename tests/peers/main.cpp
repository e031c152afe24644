// Times our kernels beside other libraries', in one run and on the same data, and checks that the outputs agree.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "core/bench/ceilings.hpp"
#include "core/bench/machine.hpp"
#include "core/device/cpu/blas.hpp"
#include "core/graph/chain.hpp"
#include "gpu/backends.hpp"
#include "kernels/catalogue.hpp"
#include "tests/peers/contenders.hpp"

namespace pixelbench {
namespace {

constexpr const char* options_text =
    "{help h |                     | show this}"
    "{device |                     | comma list of devices; by default the CPU and every GPU}"
    "{case   |                     | comma list: only the cases whose names contain one of these}"
    "{size   | 7680x4320,7679x4319 | comma list of image sizes}"
    "{rounds | 15                  | samples of each contender, taken in turns}"
    "{nvidia |                     | folder of the libraries that tests/peers/run builds}";

std::vector<std::string> split(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
    return items;
}

/// Borders are left out, since each library has its own.
bool agrees(const cv::Mat& ours, const Contender& peer, const PeerCase& peer_case, std::string& verdict) {
    const cv::Mat theirs = peer.output();
    if (theirs.size() != ours.size() || theirs.type() != ours.type()) {
        verdict = "DIFFERS in size or type";
        return false;
    }
    const int margin = std::min(32, (std::min(ours.cols, ours.rows) - 1) / 2);
    const cv::Rect inner(margin, margin, ours.cols - 2 * margin, ours.rows - 2 * margin);
    cv::Mat distance;
    cv::absdiff(ours(inner), theirs(inner), distance);
    double range = ours.depth() == CV_8U ? 255 : 65535;
    if (ours.depth() > CV_16S) range = std::max(1.0, cv::norm(ours, cv::NORM_INF));
    const double tolerance = range * (peer.tolerance < 0 ? peer_case.tolerance : peer.tolerance);
    const cv::Mat samples = distance.reshape(1);
    const double strays = 1 - cv::countNonZero(samples <= tolerance) / static_cast<double>(samples.total());
    const bool agreed = strays <= (peer.stray_share < 0 ? peer_case.stray_share : peer.stray_share);
    verdict = fmt::format("{} (up to {:.3g}{})", agreed ? "agrees" : "DIFFERS", cv::norm(distance, cv::NORM_INF),
                          strays > 0 ? fmt::format(" in {:.2g}% of samples", 100 * strays) : "");
    return agreed || peer.faulty;
}

/// On large images OpenCV's OpenCL path can stray from its own CPU path, which then decides.
bool agrees_with_opencv_on_cpu(Engine& engine, const Contest& contest, const cv::Mat& ours, std::string& verdict) {
    const Contender on_cpu = opencv_contenders(contest, engine.devices.at(std::string(host_device))).front();
    on_cpu.sample();
    std::string second;
    const bool agreed = agrees(ours, on_cpu, contest.peer_case, second);
    verdict += "; OpenCV on the CPU " + second;
    return agreed;
}

/// Prints a row for each contender, and returns whether all outputs agree.
bool hold_contest(Engine& engine, const Contest& contest, Device& device, int rounds, const std::string& nvidia) {
    const std::string& id = device.info().id;
    const Plan plan = make_plan(engine, contest.pipeline, formats_of(contest.sources), {id, Schedule::resident});
    const Format output = plan.values[plan.results.at("out")];
    std::vector<Contender> contenders{our_contender(engine, contest, id, Schedule::fused)};
    if (plan.steps.size() == 1) contenders.front().label = "ours";
    if (plan.steps.size() > 1)
        contenders.emplace_back(our_contender(engine, contest, id, Schedule::resident)).tolerance = 0;
    if (plan.steps.size() > 1) contenders.back().stray_share = 0;
    std::ranges::move(opencv_contenders(contest, device), std::back_inserter(contenders));
    std::ranges::move(nvidia_contenders(contest, output, device, nvidia), std::back_inserter(contenders));

    std::vector<std::vector<double>> samples(contenders.size());
    for (const Contender& contender : contenders) contender.sample();
    const Stopwatch watch;
    for (int round = 0; round < rounds && (round < 3 || watch.elapsed_ms() < 2000); ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) samples[i].push_back(contenders[i].sample());
    }
    std::size_t bytes = output.bytes();
    for (const auto& source : contest.sources) bytes += source.second.format().bytes();
    const double copy_ms = time_copy(device, bytes / 2);

    bool all_agree = true;
    const cv::Mat ours = contenders.front().output();
    const Format& input = contest.sources.at("in").format();
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        const double ms = quantile(samples[i], 0.5);
        std::string verdict;
        if (i > 0 && !agrees(ours, contenders[i], contest.peer_case, verdict)) {
            all_agree &=
                contenders[i].label == opencv_opencl && agrees_with_opencv_on_cpu(engine, contest, ours, verdict);
        }
        fmt::print("{:<29}{:>5}x{:<5}{:<9}{:<18}{:9.4f}{:7.2f}x{:5.0f}%  {}\n", contest.peer_case.name, input.width,
                   input.height, id, contenders[i].label, ms, ms / quantile(samples.front(), 0.5), 100 * copy_ms / ms,
                   verdict);
    }
    return all_agree;
}

int run(const cv::CommandLineParser& options) {
    Engine engine{kernels::make_catalogue(), DeviceList(gpu::gpu_backends())};
    std::vector<Device*> devices = select_devices(engine.devices, split(options.get<std::string>("device")));
    if (!options.has("device"))
        std::erase_if(devices, [](const Device* device) { return !device->info().is_gpu && !device->on_host(); });
    cv::setNumThreads(cpu_threads());
    for (const Device* device : devices)
        fmt::print("{}: {} ({})\n", device->info().id, device->info().name, device->info().driver);
    fmt::print(
        "{} CPU threads, OpenCV {}. Medians; ratio = time over ours; copy = a copy of as many bytes over time.\n",
        cpu_threads(), cv::getVersionString());
    fmt::print("{:<29}{:^11}{:<9}{:<18}{:>9}{:>8}{:>6}  output\n", "case", "size", "device", "contender", "ms", "ratio",
               "copy");

    const std::vector<std::string> wanted = split(options.get<std::string>("case"));
    const std::vector<std::string> sizes = split(options.get<std::string>("size"));
    bool all_well = true;
    for (const PeerCase& peer_case : all_cases()) {
        const auto named = [&](const std::string& part) { return peer_case.name.find(part) != std::string::npos; };
        if (!wanted.empty() && std::ranges::none_of(wanted, named)) continue;
        for (const std::string& size : sizes) {
            Format format = peer_case.input;
            if (format.width != 0 && &size != &sizes.front()) break;
            if (format.width == 0)
                format = format.with_size(std::stoi(size), std::stoi(size.substr(size.find('x') + 1)));
            Contest contest{peer_case, parse_chain(peer_case.chain, engine.catalogue)};
            for (const std::string& id : contest.pipeline.ids_of(input_operation)) {
                cv::Mat pixels = as_mat(contest.sources[id] = noise_image(format, contest.sources.size() + 1));
                const Format second = peer_case.second_input.value_or(format);
                format = second.width > 0 ? second : second.with_size(format.width, format.height);
                if (peer_case.prepare) peer_case.prepare(pixels);
            }
            for (Device* device : devices) {
                try {
                    if (!hold_contest(engine, contest, *device, options.get<int>("rounds"),
                                      options.get<std::string>("nvidia")))
                        all_well = false;
                } catch (const std::exception& error) {
                    fmt::print("{} on {} FAILED: {}\n", peer_case.name, device->info().id, error.what());
                    all_well = false;
                }
                std::fflush(stdout);
            }
        }
    }
    return all_well ? 0 : 1;
}

}  // namespace
}  // namespace pixelbench

int main(int argc, char** argv) try {
    pixelbench::fit_blas_to_processor();
    const cv::CommandLineParser options(argc, argv, pixelbench::options_text);
    if (!options.has("help")) return pixelbench::run(options);
    options.printMessage();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
