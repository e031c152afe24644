#include "core/execute/span.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace pixelbench {
namespace {

constexpr std::array<std::string_view, 6> phase_names{"upload",   "compute", "download",
                                                      "allocate", "release", "migrate"};

}  // namespace

std::string_view name_of(Phase phase) {
    return phase_names.at(static_cast<std::size_t>(phase));
}

Phase parse_phase(std::string_view name) {
    return parse_name<Phase>(name, phase_names, "phase");
}

double covered_ms(std::vector<Span> spans) {
    std::ranges::sort(spans, {}, &Span::start_ms);
    double covered = 0;
    double reached = 0;
    for (const Span& span : spans) {
        covered += std::max(0.0, span.end_ms - std::max(span.start_ms, reached));
        reached = std::max(reached, span.end_ms);
    }
    return covered;
}

}  // namespace pixelbench
