#pragma once

#include "core/bench/trial.hpp"

namespace pixelbench {

/// Holds each configuration's images to the first one's, and OpenCV's to pixelbench's own.
class OutputCheck {
public:
    OutputCheck(Engine& engine, const Pipeline& pipeline, const Images& sources)
        : engine_(engine), pipeline_(pipeline), sources_(sources) {}

    /// After the trial's start. `name` is for warnings of later ones.
    void check(Trial& trial, const std::string& name);
    /// By output node; none before the first check.
    [[nodiscard]] const Images& expected() const { return expected_; }

private:
    Engine& engine_;
    const Pipeline& pipeline_;
    const Images& sources_;
    Images expected_;
    std::string expected_from_;
    std::map<std::string, double> tolerances_;
};

}  // namespace pixelbench
