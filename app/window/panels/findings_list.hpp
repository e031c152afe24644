#pragma once

#include <QWidget>

#include "app/window/editor/workbench.hpp"

namespace pixelbench::app {

/// The findings of the workbench's Result, each with a button for its advice. Folded, it shows the first few.
class FindingsList : public QWidget {
public:
    /// `unfolded` outlives the list, so that the choice holds for the next one.
    FindingsList(Workbench& workbench, bool& unfolded);
};

}  // namespace pixelbench::app
