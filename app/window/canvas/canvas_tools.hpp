#pragma once

#include <QWidget>

#include "app/window/canvas/canvas_view.hpp"

class QComboBox;

namespace pixelbench::app {

/// The canvas's commands, and the strip of tools above it.
class CanvasTools : public QWidget {
public:
    /// `paste` is the window's, since the clipboard may also hold an image or files.
    CanvasTools(Workbench& workbench, CanvasView& view, QAction* paste);

    /// For the menus; separators included.
    [[nodiscard]] const QList<QAction*>& edit_actions() const { return edit_actions_; }
    [[nodiscard]] const QList<QAction*>& pipeline_actions() const { return pipeline_actions_; }

    /// Whether the clipboard held nodes.
    bool paste_nodes_from_clipboard();

private:
    QAction* add_command(QList<QAction*>& menu, QAction* action, const std::function<void()>& command);
    void copy();
    void paste(const Pipeline& nodes, const QString& text, Position corner);
    void duplicate();
    void toggle_bypass();
    void list_runs();

    Workbench& workbench_;
    Document& document_;
    CanvasView& view_;
    QComboBox* runs_;
    QList<QAction*> edit_actions_;
    QList<QAction*> pipeline_actions_;
};

}  // namespace pixelbench::app
