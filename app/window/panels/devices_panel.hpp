#pragma once

#include <QWidget>

#include "app/window/editor/workbench.hpp"

class QTreeWidget;

namespace pixelbench::app {

/// This machine's devices with their properties and measured ceilings, and why a back end is unavailable.
class DevicesPanel : public QWidget {
public:
    explicit DevicesPanel(Workbench& workbench);

private:
    void list_devices();

    Workbench& workbench_;
    QTreeWidget* tree_;
};

}  // namespace pixelbench::app
