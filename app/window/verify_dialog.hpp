#pragma once

class QWidget;

namespace pixelbench::app {

class Workbench;

/// Holds every device to the CPU, node by node, in the background, and then opens the table.
void verify_and_show(QWidget* parent, Workbench& workbench);

}  // namespace pixelbench::app
