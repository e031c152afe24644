#include "app/charts/curves.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/charts/labels.hpp"
#include "core/judge/break_even.hpp"
#include "core/result/runs.hpp"
#include "core/result/throughput.hpp"

namespace pixelbench::app {
namespace {

/// Okabe and Ito's, with a grey for their black, which a dark theme would hide.
constexpr std::array<QRgb, all_transfers.size()> transfer_colors{0xD55E00, 0xCC79A7, 0x0072B2, 0x56B4E9,
                                                                 0x009E73, 0xE69F00, 0x8C8C8C};
constexpr std::array<QRgb, 6> device_palette{0xD55E00, 0x009E73, 0x56B4E9, 0xCC79A7, 0xE69F00, 0x0072B2};

}  // namespace

std::optional<ChartData> sweep_chart(const Result& result) {
    if (!result.sweep) return std::nullopt;
    const Sweep& sweep = *result.sweep;
    const bool numeric = is_numeric(sweep);
    Curves curves{.x = {is_logarithmic(sweep), number_text}, .y = {true, exact_milliseconds_text}};
    const auto line_of = [&](const std::string& device) -> ChartCurve& {
        const auto known =
            std::ranges::find(curves.lines, to_qt(device), [](const ChartCurve& line) { return line.series.name; });
        if (known != curves.lines.end()) return *known;
        const QColor color(device_palette[curves.lines.size() % device_palette.size()]);
        return curves.lines.emplace_back(ChartCurve{{to_qt(device), color}, device == auto_device});
    };
    for (std::size_t index = 0; index < sweep.points.size(); ++index) {
        const SweepPoint& point = sweep.points[index];
        const double x = numeric ? *point.value : static_cast<double>(index);
        curves.x_ticks[x] = to_qt(point.label).left(24);
        for (const Run* run : fastest_by_device(point.runs)) {
            const double total = run->total_ms.median;
            const QString details = to_qt(point.label) + ", " + run_label(*run) + ": " + milliseconds_text(total);
            if (total > 0) line_of(run->device).points.push_back({{x, total}, details});
        }
    }
    if (curves.lines.empty()) return std::nullopt;
    for (const BreakEven& found : numeric ? break_evens(sweep) : std::vector<BreakEven>()) {
        CurveMark mark{to_qt(found.device) + ", host to host: break-even ", line_of(found.device).series.color};
        for (const Crossover& crossover : found.crossovers) {
            mark.text += (mark.places.empty() ? "at " : " and ") + to_qt(describe_value(sweep, crossover.value));
            mark.places.emplace_back(crossover.value, crossover.total_ms);
        }
        if (mark.places.empty()) mark.text += "none in this range";
        curves.marks.push_back(mark);
    }
    return ChartData{ChartKind::sweep, "", "Time over " + to_qt(sweep.over),
                     "The median of each device's fastest configuration, warm, from host to host.", std::move(curves)};
}

std::optional<ChartData> transfers_chart(const Ceilings& ceilings) {
    Curves curves{.x = {true, [](double tick) { return bytes_text(static_cast<std::uint64_t>(std::llround(tick))); }},
                  .y = {false, [](double tick) { return QString::number(tick) + " GB/s"; }}};
    for (const Transfer mode : all_transfers) {
        for (const bool down : {false, true}) {
            const QString name = to_qt(name_of(mode)) + (down ? " down" : " up");
            ChartCurve curve{{name, QColor(transfer_colors[static_cast<int>(mode)])}, down};
            for (const TransferCeiling& copy : ceilings.transfers) {
                const double rate = giga_rate(copy.bytes, down ? copy.download_ms : copy.upload_ms);
                if (copy.transfer != mode || rate <= 0) continue;
                curve.points.push_back({QPointF(copy.bytes, rate),
                                        name + ", " + bytes_text(copy.bytes) + ": " + QString::number(rate) + " GB/s"});
            }
            if (curve.points.size() > 2) curves.lines.push_back(std::move(curve));
        }
    }
    if (curves.lines.empty()) return std::nullopt;
    return ChartData{ChartKind::transfers, to_qt(ceilings.device), "Transfers to and from " + to_qt(ceilings.device),
                     "Bare copies by size and mode: uploads solid, downloads dashed.", std::move(curves)};
}

}  // namespace pixelbench::app
