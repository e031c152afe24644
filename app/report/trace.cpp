#include "app/report/trace.hpp"

#include <map>

#include "app/charts/labels.hpp"
#include "core/json.hpp"

namespace pixelbench::app {

std::string trace_text(const Result& result) {
    constexpr double microseconds = 1000;
    Json events = Json::array();
    // Viewers take process and thread numbers from one pool.
    int last_number = 0;
    const auto name = [&](const char* kind, int process, int thread, const std::string& text) {
        events.push_back({{"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", {{"name", text}}}});
    };
    for (const Run& run : result.runs) {
        const int process = ++last_number;
        name("process_name", process, process, run_label(run).toStdString());
        std::map<std::string, int> threads;
        for (const Span& span : run.spans) {
            const auto [lane, is_new] = threads.try_emplace(span.lane, last_number + 1);
            if (is_new) name("thread_name", process, ++last_number, span.lane);
            std::string label(name_of(span.phase));
            if (span.step >= 0) label += " " + step_label(run.steps.at(span.step)).toStdString();
            events.push_back({{"ph", "X"},
                              {"name", label},
                              {"cat", name_of(span.phase)},
                              {"pid", process},
                              {"tid", lane->second},
                              {"ts", span.start_ms * microseconds},
                              {"dur", (span.end_ms - span.start_ms) * microseconds}});
        }
    }
    return json_text({{"displayTimeUnit", "ms"}, {"traceEvents", std::move(events)}});
}

}  // namespace pixelbench::app
