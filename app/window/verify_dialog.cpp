#include "app/window/verify_dialog.hpp"

#include <spdlog/spdlog.h>

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPointer>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/charts/labels.hpp"
#include "app/editor/workbench.hpp"
#include "app/image_files.hpp"
#include "app/report/verification_table.hpp"
#include "app/style/theme.hpp"
#include "app/style/widgets.hpp"

namespace pixelbench {
namespace {

QTreeWidget* agreement_list(const Verification& verification, const Table& table) {
    auto* list = new QTreeWidget;
    list->setAccessibleName("Agreement");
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
        if (verification.agreements[row].holds()) continue;
        for (int column = 0; column < list->columnCount(); ++column) item->setForeground(column, theme().error);
    }
    return list;
}

void show_verification(QWidget* parent, Document& document, const Verification& verification,
                       const Pipeline& verified) {
    const Table table = verification_table(verification);
    spdlog::info("{}", table.title);
    delete parent->findChild<QDialog*>("verification");
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("verification");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Verify the devices");
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(text_label(to_qt(table.title), "heading"));
    layout->addWidget(text_label("Each node ran alone on each device, always on the same input.", "faint"));

    QLabel* stale = text_label("The pipeline has changed since.", "stale");
    layout->addWidget(stale);
    const auto follow = [&document, stale, verified] {
        stale->setVisible(without_layout(document.pipeline()) != verified);
    };
    QObject::connect(&document, &Document::changed, dialog, follow);
    follow();

    QTreeWidget* list = agreement_list(verification, table);
    layout->addWidget(list, 1);
    QObject::connect(list, &QTreeWidget::itemClicked, dialog,
                     [&document](const QTreeWidgetItem* item) { document.select({item->text(0).toStdString()}); });
    for (const std::string& warning : table.warnings) layout->addWidget(text_label(to_qt(warning), "warning"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    layout->addWidget(buttons);
    dialog->resize(dialog->sizeHint().expandedTo({760, 320}).boundedTo(parent->size()));
    dialog->show();
}

}  // namespace

void verify_and_show(QWidget* parent, Workbench& workbench) {
    const Pipeline pipeline = without_layout(workbench.document().pipeline());
    for (const Node& node : pipeline.nodes) {
        if (workbench.untrusted_code(node).empty()) continue;
        workbench.document().select({node.id});
        workbench.tell(Workbench::Severity::error, to_qt(NodeError(node.id, "its code is not allowed yet").what()));
        return;
    }
    workbench.submit(
        "Verifying", [window = QPointer(parent), &workbench, pipeline](Engine& engine, const Progress& progress) {
            Images sources;
            for (const Node& node : pipeline.nodes) {
                const std::string source = source_of(node);
                if (node.op == input_operation && !source.empty()) sources[node.id] = load_image(source).image;
            }
            return [window, &workbench, pipeline, found = verify(engine, pipeline, sources, {}, progress)] {
                if (window) show_verification(window, workbench.document(), found, pipeline);
            };
        });
}

}  // namespace pixelbench
