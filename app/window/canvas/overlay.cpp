#include "app/window/canvas/overlay.hpp"

#include <QFileInfo>
#include <algorithm>
#include <set>

#include "app/charts/labels.hpp"
#include "app/window/editor/workbench.hpp"
#include "core/result/runs.hpp"

namespace pixelbench::app {
namespace {

std::vector<StepBar> bars_of(const Run& run) {
    std::vector<StepBar> bars;
    double longest = 0;
    for (const StepResult& step : run.steps) {
        const BarRow row{.segments = phase_segments(step)};
        bars.push_back({row.segments, row.length_ms(), milliseconds_text(row.length_ms()),
                        run_label(run) + "\n" + step_details(step)});
        longest = std::max(longest, row.length_ms());
    }
    for (StepBar& bar : bars) bar.share = longest > 0 ? bar.share / longest : 0;
    return bars;
}

/// Input and output nodes show what their codecs took on the same device.
void add_codecs(Overlay& overlay, const Result& result, const Run& shown) {
    const Run* trip = fastest_on(file_runs(result), shown.device);
    if (trip == nullptr) return;
    const std::vector<StepBar> bars = bars_of(*trip);
    for (std::size_t index = 0; index < bars.size(); ++index) {
        const StepResult& step = trip->steps[index];
        if (!step.kind || step.nodes.empty()) continue;
        (overlay.bars[step.nodes.front()] = bars[index]).details.prepend("With its file: ");
        if (!overlay.stale) overlay.devices[step.nodes.front()] = step.device;
    }
}

/// Finds the wires on which a run transfers, and gives each measured figure to the first wire that it covers.
void add_crossings(Overlay& overlay, const Analysis& analysis, const Run& run, bool measured) {
    std::map<std::string, const StepResult*> step_of;
    for (const StepResult& step : run.steps) {
        for (const std::string& id : step.nodes) step_of[id] = &step;
    }
    // For each node, the step whose result it holds; a bypassed node holds its feeder's, and an input none.
    std::vector<const StepResult*> holders;
    std::set<std::pair<const StepResult*, Phase>> told;
    const auto off_host = [](const StepResult* step) { return step && !computes_on_host(step->device); };
    for (const SoundNode& sound : analysis.nodes) {
        const auto own = step_of.find(sound.node->id);
        const StepResult* to = own == step_of.end() ? nullptr : own->second;
        const bool hands_on = !to && !sound.inputs.empty() && sound.node->op != output_operation;
        holders.push_back(hands_on ? holders[sound.inputs.front()] : to);
        for (int port = 0; !hands_on && port < std::ssize(sound.inputs); ++port) {
            const StepResult* from = holders[sound.inputs[port]];
            const bool stays = from && to && from->device == to->device && run.schedule != Schedule::roundtrip;
            Crossing crossing{.download = off_host(from) && !stays, .upload = off_host(to) && !stays};
            if (!crossing.download && !crossing.upload) continue;
            crossing.size = bytes_text(analysis.nodes[sound.inputs[port]].format.bytes());
            double time = 0;
            if (crossing.download && from->download_ms && told.emplace(from, Phase::download).second) {
                time += from->download_ms->median;
            }
            if (crossing.upload && to->upload_ms && told.emplace(to, Phase::upload).second) {
                time += to->upload_ms->median;
                // Two inputs of one step are timed together, so the time goes with the bytes of both.
                if (to->upload_bytes > 0 && !crossing.download) crossing.size = bytes_text(to->upload_bytes);
            } else if (measured && crossing.upload && to->upload_ms && !crossing.download) {
                crossing.size.clear();
            }
            if (measured && time > 0) crossing.time = milliseconds_text(time);
            overlay.crossings[{sound.node->id, port}] = crossing;
        }
    }
}

}  // namespace

Overlay overlay_of(Workbench& workbench) {
    const Pipeline& pipeline = workbench.document().pipeline();
    const Run* shown = workbench.shown_run() < 0 ? nullptr : &workbench.result()->runs[workbench.shown_run()];
    const bool measured = shown && !workbench.stale();
    Overlay overlay{.stale = shown && !measured};

    Formats sources;
    for (const Node& node : pipeline.nodes) {
        const auto preview = workbench.preview().nodes.find(node.id);
        if (node.op != input_operation || preview == workbench.preview().nodes.end()) continue;
        if (preview->second.format) sources[node.id] = *preview->second.format;
        if (!measured) continue;
        for (const InputInfo& input : workbench.result()->inputs) {
            if (input.node != node.id) continue;
            if (sources[node.id] != input.format) overlay.stand_ins[node.id] = QFileInfo(to_qt(input.name)).fileName();
            sources[node.id] = input.format;
        }
    }
    const Analysis analysis = analyse(pipeline, workbench.catalogue(), sources);
    for (const SoundNode& sound : analysis.nodes) overlay.formats[sound.node->id] = sound.format;

    const Run placed =
        measured ? Run{.schedule = shown->schedule, .steps = shown->steps}
                 : Run{.schedule = workbench.document().configuration().schedule, .steps = workbench.preview().planned};
    for (const StepResult& step : placed.steps) {
        for (const std::string& id : step.nodes) overlay.devices[id] = step.device;
        if (step.nodes.size() > 1) overlay.groups.push_back({step.nodes});
    }
    add_crossings(overlay, analysis, placed, measured);

    const std::vector<StepBar> bars = shown ? bars_of(*shown) : std::vector<StepBar>();
    for (std::size_t step = 0; step < bars.size(); ++step) {
        const std::vector<std::string>& nodes = shown->steps[step].nodes;
        const auto group = std::ranges::find(overlay.groups, nodes, &FusedGroup::nodes);
        if (group != overlay.groups.end()) group->bar = bars[step];
        if (nodes.size() == 1) overlay.bars[nodes.front()] = bars[step];
    }
    if (shown) add_codecs(overlay, *workbench.result(), *shown);
    return overlay;
}

}  // namespace pixelbench::app
