#pragma once

#include <QListWidget>

#include "app/window/editor/workbench.hpp"

namespace pixelbench::app {

/// Several images, of which the chosen one feeds an input. Hidden while it has none.
class Filmstrip : public QListWidget {
public:
    explicit Filmstrip(Workbench& workbench);

    /// The first goes to `target`; later choices go to the same input.
    void show_files(const QStringList& files, const ImageTarget& target);
    [[nodiscard]] QStringList files() const;
    /// Forwards or backwards among the files.
    void step(int rows);

protected:
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// One at a time and only those in view, so that a folder of thousands costs no more than one of ten.
    void load_next_thumbnail();
    void use_current();

    Workbench& workbench_;
    ImageTarget target_;
    int image_job_ = 0;
    Worker loader_;
};

}  // namespace pixelbench::app
