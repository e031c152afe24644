#pragma once

#include <QBrush>
#include <QIcon>
#include <QString>

#include "core/result/result.hpp"

class QAction;
class QComboBox;
class QDropEvent;
class QLabel;
class QToolButton;

// Small pieces that give the window one look. Roles are styled in resources/style/window.qss.

namespace pixelbench::app {

/// A line drawing from resources/icons/icons.ini, in the theme's colours at any size.
QIcon icon(const QString& name);

/// What lies under transparent pixels.
QBrush chequerboard();

/// Wraps, and shows its text as it is, whatever markup that holds.
QLabel* text_label(const QString& text = {}, const char* role = nullptr);
/// One line that is cut short where there is no room.
QLabel* line_label(const char* role = nullptr);
void set_role(QWidget* widget, const char* role);

/// Accepts a drag or drop of files or an image, as a copy so that its source keeps them. Returns whether it did.
bool accept_files(QDropEvent& event);

QToolButton* tool_button(QAction* action, bool with_text = false);
/// Its tooltip names its first shortcut.
QAction* make_action(QObject* parent, const QString& text, const QString& icon_name = {},
                     const QList<QKeySequence>& shortcuts = {});

/// As narrow as `characters`, with a list as wide as its entries.
QComboBox* narrow_combo(const QString& accessible_name, int characters);
/// Labels and their data.
using Choices = QList<std::pair<QString, QVariant>>;
/// Leaves the list alone if it is the same, so that an open popup stays. Emits no `activated`.
void set_choices(QComboBox* combo, const Choices& choices, const QVariant& current);
/// The devices by id, `auto`, and `current` even where it is absent.
Choices device_choices(const Machine& machine, const std::string& current);

}  // namespace pixelbench::app
