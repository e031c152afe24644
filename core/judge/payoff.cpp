// From what size, and from how many files, a device pays.

#include <fmt/format.h>

#include <array>

#include "core/judge/break_even.hpp"
#include "core/judge/rules.hpp"
#include "core/result/runs.hpp"

namespace pixelbench {
namespace {

using namespace wording;

/// Where the device is the faster: "from about 2 to 9, and above about 20".
std::string winning_ranges(const Sweep& sweep, const std::vector<Crossover>& crossovers) {
    std::string text;
    for (std::size_t index = 0; index < crossovers.size(); ++index) {
        const std::string place = describe_value(sweep, crossovers[index].value);
        if (!crossovers[index].overtakes) {
            text += (index == 0 ? "below about " : " to ") + place;
            continue;
        }
        if (index > 0) text += ", and ";
        text += (index + 1 == crossovers.size() ? "above about " : "from about ") + place;
    }
    return text;
}

std::string break_even_text(const Sweep& sweep, const BreakEven& found) {
    const std::string ties = found.ties.empty() ? ""
                                                : fmt::format(" At {} {} the two are within noise.", sweep.over,
                                                              fmt::join(found.ties, ", "));
    if (found.crossovers.size() > 1) {
        return fmt::format("{} breaks even with the CPU {} times. It is faster {}, by up to {} times.{}", found.device,
                           found.crossovers.size(), winning_ranges(sweep, found.crossovers),
                           figure_text(found.most_speedup), ties);
    }
    if (!found.crossovers.empty()) {
        const Crossover& crossover = found.crossovers.front();
        return fmt::format(
            "{} breaks even with the CPU at about {}, between {} and {}. It is faster {} that, by up to {} times.{}",
            found.device, describe_value(sweep, crossover.value), sweep.points[crossover.next - 1].label,
            sweep.points[crossover.next].label, crossover.overtakes ? "above" : "below",
            figure_text(found.most_speedup), ties);
    }
    std::string state = "is within noise of the CPU";
    if (found.wins > 0) {
        state = fmt::format("is {} to {} times as fast as the CPU", figure_text(found.least_speedup),
                            figure_text(found.most_speedup));
    } else if (found.losses > 0) {
        state = fmt::format("takes {} to {} times as long as the CPU", figure_text(1 / found.most_speedup),
                            figure_text(1 / found.least_speedup));
    }
    return fmt::format("Break-even for {}: none in this range. From {} {} to {} it {}.", found.device, sweep.over,
                       sweep.points.front().label, sweep.points.back().label, state);
}

/// Empty unless the device is the faster.
std::string payback_text(const Result& result, const Run& gpu, const Run& cpu, const std::string& which) {
    const std::optional<double> staged = payback_images(result, gpu, cpu, false);
    if (!staged || paid_once_ms(result, gpu) <= 0) return {};
    const std::string start = fmt::format("Starting {} takes {}", gpu.device, ms(paid_once_ms(result, gpu)));
    const auto images = [&](double count) {
        return fmt::format("{:.0f} image{} {}", count, count == 1 ? "" : "s", which);
    };
    if (const std::optional<double> count = payback_images(result, gpu, cpu, true)) {
        return fmt::format("{}, which is paid back after {}.", start, images(*count));
    }
    // Files that the device decodes are never staged.
    if (fastest_on(file_runs(result), gpu.device) != nullptr)
        return fmt::format("{}. That is paid back after {} if they already lie in its transfer memory.", start,
                           images(*staged));
    return fmt::format(
        "{}. That is paid back after {} if they already lie in its transfer memory, and never for files: copying each "
        "there takes {}, more than the {} gained.",
        start, images(*staged), ms(gpu.staging_ms), ms(total(cpu) - total(gpu)));
}

/// Of the point at which the fewest files repay the device's start; if files never do, the fewest staged images.
std::string soonest_payback_text(const Result& result, const std::string& device) {
    std::string text = fmt::format("The start-up of {} is never paid back in this range.", device);
    for (const bool with_staging : {false, true}) {
        std::optional<double> fewest;
        for (const SweepPoint& point : result.sweep->points) {
            const Run* cpu = fastest_on(point.runs, host_device);
            const Run* gpu = fastest_on(point.runs, device);
            if (cpu == nullptr || gpu == nullptr) continue;
            const std::optional<double> count = payback_images(result, *gpu, *cpu, with_staging);
            const std::string own =
                payback_text(result, *gpu, *cpu, fmt::format("at {} {}", result.sweep->over, point.label));
            if (!count || own.empty() || (fewest && *fewest < *count)) continue;
            fewest = count;
            text = own;
        }
    }
    return text;
}

/// Of the CPU and the fastest other device; empty without runs.
std::string trips_text(const std::vector<Run>& trips) {
    std::string text;
    const Run* other = fastest_run(trips, [](const Run& run) { return run.device != host_device; });
    for (const Run* trip : {fastest_on(trips, host_device), other}) {
        if (trip == nullptr) continue;
        text += fmt::format("{} {} takes {}, of which decoding is {} and encoding {}",
                            text.empty() ? "From file to file, one at a time," : ";", trip->device, ms(total(*trip)),
                            ms(codec_total(*trip, decode_step)), ms(codec_total(*trip, encode_step)));
    }
    return text.empty() ? text : text + '.';
}

}  // namespace

void judge_break_even(Judgement& judgement) {
    const std::optional<Sweep>& sweep = judgement.result.sweep;
    if (!sweep) return;
    for (const BreakEven& found : break_evens(*sweep)) judgement.add("break_even", break_even_text(*sweep, found));
}

void judge_one_file(Judgement& judgement) {
    const auto whole_ms = [&](const Run* run) {
        if (const Run* trip = fastest_on(file_runs(judgement.result), run->device))
            return paid_once_ms(judgement.result, *run) + trip->cold.compile_ms + total(*trip);
        return run->decode_ms + paid_once_ms(judgement.result, *run) + run->staging_ms + total(*run) + run->encode_ms;
    };
    // On the CPU, and elsewhere. `auto` takes no part, since it found its kernels compiled.
    std::array<const Run*, 2> quickest{};
    for (const Run& run : judgement.result.runs) {
        if (run.device == auto_device || paid_once_ms(judgement.result, run) <= 0) continue;
        const Run*& side = quickest[run.device == host_device ? 0 : 1];
        if (side == nullptr || whole_ms(&run) < whole_ms(side)) side = &run;
    }
    auto [winner, rival] = quickest;
    if (winner == nullptr || (rival != nullptr && whole_ms(rival) < whole_ms(winner))) std::swap(winner, rival);
    if (winner == nullptr) return;
    const bool has_codec = winner->decode_ms + winner->encode_ms > 0;
    std::string text = fmt::format("For a single {}, {} takes {}",
                                   has_codec ? "file, with start-up, decode and encode" : "image, with start-up",
                                   winner->device, ms(whole_ms(winner)));
    if (rival != nullptr) {
        text += fmt::format(" and {} {}, {} as long", rival->device, ms(whole_ms(rival)),
                            times(whole_ms(rival), whole_ms(winner)));
    }
    judgement.add("one_file", text + ".");
}

void judge_codec(Judgement& judgement) {
    if (const std::string text = trips_text(file_runs(judgement.result)); !text.empty()) {
        judgement.add("codec", text);
        return;
    }
    const Run& run = judgement.cpu != nullptr ? *judgement.cpu : *judgement.best;
    const double codec = run.decode_ms + run.encode_ms;
    if (codec <= total(run)) return;
    judgement.add(
        "codec", fmt::format("From file to file the codec bounds it: decoding takes {} and encoding {}. The pipeline's "
                             "{} on {} are {} of the sum, and no device can save more than that.",
                             ms(run.decode_ms), ms(run.encode_ms), ms(total(run)), run.device,
                             percent(total(run) / (codec + total(run)))));
}

void judge_payback(Judgement& judgement) {
    if (judgement.cpu == nullptr || judgement.gpu == nullptr) return;
    const Result& result = judgement.result;
    std::string text = payback_text(result, *judgement.gpu, *judgement.cpu, "of this size");
    if (text.empty() && result.sweep) text = soonest_payback_text(result, judgement.gpu->device);
    if (!text.empty()) judgement.add("payback", text);
}

}  // namespace pixelbench
