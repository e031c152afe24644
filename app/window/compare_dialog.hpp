#pragma once

#include <QString>

#include "core/judge/comparison.hpp"

class QWidget;

namespace pixelbench::app {

/// Opens the table of `pixelbench compare`. Times that have grown beyond noise are red.
void show_comparison(QWidget* parent, const Comparison& comparison, const QString& old_name, const QString& new_name);

}  // namespace pixelbench::app
