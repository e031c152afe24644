#pragma once

#include <QTreeWidget>

#include "core/result/result.hpp"

namespace pixelbench::app {

/// Every step of every run with its figures, sortable by any column. Copying gives cells for a spreadsheet.
class StepTable : public QTreeWidget {
    Q_OBJECT

public:
    explicit StepTable(const Result& result);

signals:
    void step_chosen(int run, const QString& node);

protected:
    bool event(QEvent* event) override;
};

}  // namespace pixelbench::app
