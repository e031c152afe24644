#include "app/window/table_dialog.hpp"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/window/style/widgets.hpp"

namespace pixelbench::app {
namespace {

/// More would push the table off the screen.
constexpr std::size_t most_warnings = 8;

QTreeWidget* list_of(const Table& table, const std::vector<bool>& alarming) {
    auto* list = new QTreeWidget;
    list->setRootIsDecorated(false);
    list->setAlternatingRowColors(true);
    list->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    const auto fill = [&](QTreeWidgetItem& item, const std::vector<std::string>& cells) {
        for (int column = 0; column < std::ssize(cells); ++column) {
            const bool is_figure = static_cast<std::size_t>(column) >= table.first_figure;
            item.setText(column, to_qt(cells[column]));
            item.setTextAlignment(column, (is_figure ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
        }
    };
    list->setColumnCount(static_cast<int>(table.headings.size()));
    fill(*list->headerItem(), table.headings);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        auto* item = new QTreeWidgetItem(list);
        fill(*item, table.rows[row]);
        if (!alarming[row]) continue;
        for (int column = 0; column < list->columnCount(); ++column) item->setForeground(column, theme().error);
    }
    return list;
}

}  // namespace

TableDialog::TableDialog(QWidget* parent, const QString& name, const QString& title, const Table& table,
                         const std::vector<bool>& alarming)
    : QDialog(parent), layout_(new QVBoxLayout(this)), list_(list_of(table, alarming)) {
    delete parent->findChild<QDialog*>(name);
    setObjectName(name);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    layout_->addWidget(text_label(to_qt(table.title), "heading"));
    layout_->addWidget(list_, 1);
    for (const std::string& note : table.notes) layout_->addWidget(text_label(to_qt(note), "caption"));
    QStringList warnings;
    for (const std::string& warning : table.warnings) warnings << to_qt(warning);
    if (!warnings.isEmpty()) {
        const bool all = table.warnings.size() <= most_warnings;
        QLabel* label = text_label(warnings.mid(0, most_warnings).join('\n') + (all ? "" : "\n…"), "warning");
        if (!all) label->setToolTip(plain_tooltip(warnings.join('\n')));
        layout_->addWidget(label);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    layout_->addWidget(buttons);
    resize((sizeHint() + QSize(24, 40)).expandedTo({760, 320}).boundedTo(parent->size()));
}

void TableDialog::add_remark(QWidget* remark) {
    layout_->insertWidget(layout_->indexOf(list_), remark);
}

}  // namespace pixelbench::app
