#pragma once

#include <QStringList>

class QWidget;

namespace pixelbench::app {

class Workbench;

/// Opens the dialog that runs the canvas's pipeline on many files, with `inputs` listed, or raises the one that is
/// open.
void show_batch_dialog(QWidget* parent, Workbench& workbench, const QStringList& inputs);

}  // namespace pixelbench::app
