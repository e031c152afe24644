#pragma once

#include <QString>
#include <map>
#include <string>
#include <vector>

#include "app/charts/chart_data.hpp"
#include "core/graph/check.hpp"
#include "core/result/result.hpp"

namespace pixelbench::app {

class Workbench;

/// A step's small bar.
struct StepBar {
    std::vector<Segment> segments;
    /// Of the run's longest step.
    double share = 0;
    QString time;
    QString details;
};

/// A wire along which data passes between host and device.
struct Crossing {
    /// From one GPU to another it does both.
    bool download = false;
    bool upload = false;
    QString size;
    /// Empty unless measured.
    QString time;
};

struct FusedGroup {
    std::vector<std::string> nodes;
    StepBar bar;
};

/// What the canvas lays over the pipeline: where nodes run, and what a Result measured there.
struct Overlay {
    /// By node id. A fused node has no bar of its own.
    std::map<std::string, std::string> devices;
    std::map<std::string, StepBar> bars;
    Formats formats;
    /// For an input that was measured on another image than it shows, that image's name.
    std::map<std::string, QString> stand_ins;
    /// By the node and port at which the wire ends.
    std::map<std::pair<std::string, int>, Crossing> crossings;
    std::vector<FusedGroup> groups;
    bool stale = false;
};

/// The placement is that of the shown run while its Result is fresh, and else the one that would run now.
Overlay overlay_of(Workbench& workbench);

}  // namespace pixelbench::app
