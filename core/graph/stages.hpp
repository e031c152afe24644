#pragma once

#include "core/graph/stage.hpp"

namespace pixelbench {

/// The stages of a node that are no simple chain.
class Stages {
public:
    /// One of the node's inputs, or the output of a stage.
    class Handle {
        friend Stages;
        explicit Handle(int position) : position_(position) {}
        int position_;
    };

    explicit Stages(const std::vector<Format>& inputs) : ports_(static_cast<int>(inputs.size())) {}

    [[nodiscard]] static Handle port(int number = 0) { return Handle(number); }

    Handle add(Stage stage, const std::vector<Handle>& inputs) {
        stage.inputs.clear();
        for (const Handle input : inputs) stage.inputs.push_back(input.position_);
        stages_.push_back(std::move(stage));
        return Handle(ports_ + static_cast<int>(stages_.size()) - 1);
    }

    /// Each takes the one before it.
    Handle add_chain(std::vector<Stage> chain, Handle input) {
        for (Stage& stage : chain) input = add(std::move(stage), {input});
        return input;
    }

    /// The last one added gives the node's output.
    [[nodiscard]] std::vector<Stage> finish() { return std::move(stages_); }

private:
    int ports_;
    std::vector<Stage> stages_;
};

}  // namespace pixelbench
