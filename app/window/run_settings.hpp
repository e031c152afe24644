#pragma once

#include <QWidget>

#include "app/window/editor/workbench.hpp"

namespace pixelbench::app {

/// The document's device, schedule and transfer mode, for the toolbar.
class RunSettings : public QWidget {
public:
    explicit RunSettings(Workbench& workbench);
};

}  // namespace pixelbench::app
