#pragma once

#include <QWidget>

#include "app/window/editor/workbench.hpp"

class QLabel;
class QSlider;

namespace pixelbench::app {

/// Chooses the page that the pipeline is shown on. It is there only while an input has several. Its actions step.
class PageSlider : public QWidget {
public:
    explicit PageSlider(Workbench& workbench);

private:
    void follow();

    Workbench& workbench_;
    QSlider* slider_;
    QLabel* place_;
};

}  // namespace pixelbench::app
