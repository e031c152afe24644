#pragma once

#include <QColor>
#include <QString>
#include <cstdint>
#include <string_view>

#include "core/result/result.hpp"

// The words, numbers and colours that canvas, charts, tables and reports share. Nothing here depends on the locale.

namespace pixelbench::app {

QString to_qt(std::string_view text);

/// As core/result/runs.hpp words them.
QString run_label(const Run& run);
QString step_label(const StepResult& step);
QString number_text(double value);
/// The name that the Result's machine gave to a device, or else its id.
QString device_name(const Result& result, const std::string& id);

/// "0.0512 ms".
QString milliseconds_text(double milliseconds);
/// Up to six digits, for tooltips and ticks: "0.0512345 ms", "10 ms".
QString exact_milliseconds_text(double milliseconds);
/// In powers of 1000: "99.5 MB".
QString bytes_text(std::uint64_t bytes);

/// From Okabe and Ito's palette, which people with any common colour blindness tell apart.
QColor phase_color(Phase phase);
QColor overhead_color();

/// Rich text for a tooltip that shows `text` as it is, whatever markup it holds.
QString plain_tooltip(const QString& text);

}  // namespace pixelbench::app
