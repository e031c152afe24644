#pragma once

#include <gmock/gmock.h>

#include <QTemporaryDir>
#include <QWidget>
#include <functional>
#include <memory>

#include "app/window/canvas/canvas_view.hpp"
#include "app/window/main_window.hpp"
#include "app/window/viewer/image_view.hpp"

/// GoogleTest would print a QString as a list of bytes.
inline void PrintTo(const QString& text, std::ostream* out) {
    *out << '"' << text.toStdString() << '"';
}

namespace pixelbench::app {

MATCHER_P(Says, words, "") {
    return arg.contains(words);
}

/// Two runs on a GPU that is not here, `resident` and `fused`, and one on a CPU. The figures are made up.
Result gpu_result();

/// The real window, worked as a user works it: events enter at the window system's end and find their own way.
class WindowTest : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    /// The CPU alone, unless a test asks for more.
    virtual Engine engine();
    /// Closes the window without asking, if there is one, and opens a new one.
    void start(const QStringList& files = {});
    /// Until no job is left and the screen is up to date.
    void settle();
    static bool eventually(const std::function<bool()>& condition);

    /// Points are the window's.
    void click(QPoint point, Qt::KeyboardModifiers modifiers = {});
    void click(const QWidget* widget);
    void double_click(QPoint point);
    void hover(QPoint point);
    /// `before_release` runs with the button still held.
    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {},
              const std::function<void()>& before_release = {});
    void wheel(QPoint point, int notches, Qt::KeyboardModifiers modifiers = {});
    void drop(const QStringList& paths, QPoint point);
    /// As "Ctrl+S".
    void press(const char* keys);
    void type(const QString& text);
    /// Replaces a field's text and enters it.
    void enter(const QString& accessible_name, const QString& text);
    /// Picks the entry that begins with `text` from a combo box.
    void choose(const QString& accessible_name, const QString& text);
    void click_button(const QString& text);
    void click_tab(const QString& text);
    /// Has `work` done in the next modal dialog.
    void in_next_dialog(const std::function<void(QWidget&)>& work);
    void answer_with_path(const QString& path);
    void answer_with_button(const QString& text);

    /// The visible one of that accessible name, or any if the name is empty; throws if there is none.
    template <class Widget = QWidget>
    Widget* find(const QString& accessible_name = {}) {
        for (Widget* widget : window->findChildren<Widget*>()) {
            if (widget->isVisible() && (accessible_name.isEmpty() || widget->accessibleName() == accessible_name)) {
                return widget;
            }
        }
        throw std::runtime_error("no such widget: " + accessible_name.toStdString());
    }

    [[nodiscard]] QPoint centre_of(const QWidget* widget) const;
    QPoint on_canvas(QPointF scene_point);
    QPoint at_node(const std::string& id);
    QPoint at_input(const std::string& id, int port = 0);
    QPoint at_output(const std::string& id);
    QPoint empty_canvas();
    const NodeCard& card(const std::string& id);
    const Node& node(const std::string& id);
    const Pipeline& pipeline() { return workbench->document().pipeline(); }
    const ImageView::Content& viewed() { return find<ImageView>()->content(); }
    /// What the notice bar says; empty while it is hidden.
    QString notice();
    /// All that visible labels say.
    QString visible_text();

    /// These return the path, in the test's own folder.
    QString write(const QString& name, const std::string& bytes);
    QString write_picture(const QString& name, int width, int height, QColor color = {200, 100, 50});

    QTemporaryDir folder;
    std::unique_ptr<Workbench> workbench;
    std::unique_ptr<MainWindow> window;
};

}  // namespace pixelbench::app
