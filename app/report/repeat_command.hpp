#pragma once

#include <string>
#include <string_view>

#include "core/bench/sweep.hpp"

namespace pixelbench::app {

/// As a shell takes it for one word, whatever it holds.
std::string shell_word(std::string_view word);

/// An input node that is fed many images.
struct ManyFiles {
    std::string node;
    /// Files, or folders of them.
    std::vector<std::string> inputs;
};

/// The command line that measures what the window has: `bench`, or `sweep` if there is an `axis`. The pipeline's
/// inputs name their images. `file` is where this pipeline is saved; without one the command carries it along.
std::string repeat_command(const Pipeline& pipeline, const std::string& file, const BenchOptions& options, int threads,
                           const SweepAxis* axis, const ManyFiles& many = {});

}  // namespace pixelbench::app
