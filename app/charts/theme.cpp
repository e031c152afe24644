#include "app/charts/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QPixmapCache>
#include <QStyle>
#include <QToolTip>

namespace pixelbench::app {
namespace {

const Theme* applied = nullptr;

QPalette palette_of(const Theme& colors) {
    QPalette palette(colors.raised, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, with_alpha(colors.faint, 150));
    }
    palette.setColor(QPalette::Base, colors.raised);
    palette.setColor(QPalette::AlternateBase, colors.window);
    palette.setColor(QPalette::ToolTipBase, colors.raised);
    palette.setColor(QPalette::PlaceholderText, colors.faint);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colors.accent);
    return palette;
}

QString style_sheet_of(const Theme& colors) {
    QFile file(":/style/window.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", colors.window},
        {"@panel", colors.panel},
        {"@raised", colors.raised},
        {"@line", colors.line},
        {"@text", colors.text},
        {"@faint", colors.faint},
        {"@accent", colors.accent},
        {"@error", colors.error},
        {"@warning", colors.warning},
        {"@hover", with_alpha(colors.text, 22)},
        {"@tint-accent", with_alpha(colors.accent, 50)},
        {"@tint-error", with_alpha(colors.error, 36)},
        {"@tint-warning", with_alpha(colors.warning, 36)},
    };
    for (const auto& [name, color] : names) sheet.replace(name, color.name(QColor::HexArgb));
    return sheet;
}

}  // namespace

const Theme& light_theme() {
    static const Theme colors{.dark = false,
                              .window = QColor(0xF1F3F6),
                              .panel = QColor(0xFFFFFF),
                              .canvas = QColor(0xE4E7EC),
                              .raised = QColor(0xFFFFFF),
                              .line = QColor(0xD0D5DD),
                              .text = QColor(0x1C2330),
                              .faint = QColor(0x5F6B7C),
                              .accent = QColor(0x3563E9),
                              .error = QColor(0xC62F3B),
                              .warning = QColor(0x9A6200)};
    return colors;
}

const Theme& dark_theme() {
    static const Theme colors{.dark = true,
                              .window = QColor(0x1B1E24),
                              .panel = QColor(0x22262E),
                              .canvas = QColor(0x14161B),
                              .raised = QColor(0x2D323C),
                              .line = QColor(0x3B424F),
                              .text = QColor(0xE4E7EC),
                              .faint = QColor(0x9AA4B4),
                              .accent = QColor(0x5580F5),
                              .error = QColor(0xFF7A82),
                              .warning = QColor(0xF2BC55)};
    return colors;
}

const Theme& theme() {
    return applied ? *applied : light_theme();
}

void apply_theme(const Theme& chosen) {
    if (applied == &chosen) return;
    if (!applied) QApplication::setStyle("Fusion");
    applied = &chosen;
    QPixmapCache::clear();
    QApplication::setPalette(palette_of(chosen));
    QToolTip::setPalette(palette_of(chosen));
    qApp->setStyleSheet(style_sheet_of(chosen));
}

QColor with_alpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

QFont sized_font(int pixels, bool bold) {
    QFont font = QApplication::font();
    font.setPixelSize(pixels);
    font.setBold(bold);
    return font;
}

}  // namespace pixelbench::app
