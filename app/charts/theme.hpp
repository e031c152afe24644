#pragma once

#include <QColor>
#include <QFont>

namespace pixelbench::app {

struct Theme {
    bool dark = false;
    /// Behind toolbars and between panels.
    QColor window;
    /// Panels and charts.
    QColor panel;
    /// Behind the nodes and behind the picture.
    QColor canvas;
    /// Nodes, fields and buttons.
    QColor raised;
    QColor line;
    QColor text;
    QColor faint;
    QColor accent;
    QColor error;
    QColor warning;
};

const Theme& light_theme();
const Theme& dark_theme();

/// The one last applied. Widgets that paint themselves read it as they paint.
const Theme& theme();
/// Restyles the application. `chosen` is one of the two above.
void apply_theme(const Theme& chosen);

QColor with_alpha(QColor color, int alpha);
/// The application's typeface at a size in device-independent pixels.
QFont sized_font(int pixels, bool bold = false);

}  // namespace pixelbench::app
