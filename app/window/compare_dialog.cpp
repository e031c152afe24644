#include "app/window/compare_dialog.hpp"

#include <QLabel>
#include <QTreeWidget>

#include "app/report/comparison_table.hpp"
#include "app/window/style/widgets.hpp"
#include "app/window/table_dialog.hpp"

namespace pixelbench::app {

void show_comparison(QWidget* parent, const Comparison& comparison, const QString& old_name, const QString& new_name) {
    std::vector<bool> slower;
    slower.reserve(comparison.changes.size());
    for (const Change& change : comparison.changes) slower.push_back(!change.within_noise && change.ratio() > 1);
    auto* dialog = new TableDialog(parent, "comparison", "Compare two Results", comparison_table(comparison), slower);
    dialog->list().setAccessibleName("Changes");
    dialog->add_remark(text_label("Old: " + old_name + ".  New: " + new_name + ".", "faint"));
    dialog->show();
}

}  // namespace pixelbench::app
