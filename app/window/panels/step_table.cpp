#include "app/window/panels/step_table.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

#include "app/charts/bar_parts.hpp"
#include "app/charts/labels.hpp"
#include "core/files/csv.hpp"
#include "core/result/runs.hpp"
#include "core/result/throughput.hpp"

namespace pixelbench::app {
namespace {

enum StepRole { number_role = Qt::UserRole, run_role, node_role };
constexpr int text_columns = 2;

class StepRow : public QTreeWidgetItem {
public:
    StepRow(const Result& result, const Run& run, const StepResult& step, int position) {
        setText(0, step_label(step));
        setText(1, run_label(run) + (step.device == run.device ? "" : " → " + to_qt(step.device)));
        setData(0, run_role, position);
        if (!step.nodes.empty()) setData(0, node_role, to_qt(step.nodes.front()));
        add_time(step.upload_ms);
        add_time(step.compute_ms);
        add_time(step.download_ms);
        const double total = BarRow{.segments = phase_segments(step)}.length_ms();
        add(total, number_text(total));
        const std::optional<Throughput> rate = compute_throughput(result, step);
        add(rate ? rate->rate : -1, rate ? to_qt(describe(Throughput{rate->rate, rate->unit})) : "");
        const QString no_share = rate && rate->from_cache ? "from cache" : "";
        add(rate && rate->share ? *rate->share : -1,
            rate && rate->share ? number_text(*rate->share * 100) + "%" : no_share);
        add(step.compute_ms.stdev, number_text(step.compute_ms.stdev));
        for (const auto& bus : {upload_throughput(result, run, step), download_throughput(result, run, step)}) {
            add(bus ? bus->rate : -1, bus ? to_qt(describe(*bus)) : "");
        }
        const QString details = plain_tooltip(text(0) + "\n" + text(1) + "\n" + step_details(step));
        for (int column = 0; column < columnCount(); ++column) setToolTip(column, details);
    }

    bool operator<(const QTreeWidgetItem& other) const override {
        const int column = treeWidget()->sortColumn();
        if (column < text_columns) return QTreeWidgetItem::operator<(other);
        return data(column, number_role).toDouble() < other.data(column, number_role).toDouble();
    }

private:
    void add(double number, const QString& shown) {
        const int column = columnCount();
        setText(column, shown);
        setData(column, number_role, number);
        setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    void add_time(const std::optional<Stats>& stats) {
        add(stats ? stats->median : -1, stats ? number_text(stats->median) : "in kernel");
    }
};

}  // namespace

StepTable::StepTable(const Result& result) {
    setAccessibleName("Steps");
    setHeaderLabels({"Step", "Configuration", "Upload\nms", "Compute\nms", "Download\nms", "Total\nms", "Compute\nrate",
                     "Share of\nceiling", "Compute\nσ, ms", "Upload\nrate", "Download\nrate"});
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setSelectionMode(ExtendedSelection);
    setTextElideMode(Qt::ElideMiddle);
    for (const Run& run : result.runs) {
        for (const StepResult& step : run.steps)
            addTopLevelItem(new StepRow(result, run, step, static_cast<int>(&run - result.runs.data())));
    }
    for (const Run& run : file_runs(result)) {
        for (const StepResult& step : run.steps) {
            if (step.kind) addTopLevelItem(new StepRow(result, run, step, position_of_like(result, run)));
        }
    }
    ensurePolished();
    header()->setStretchLastSection(false);
    for (int column = 0; column < columnCount(); ++column) {
        if (column >= text_columns) headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        resizeColumnToContents(column);
    }
    setColumnWidth(0, std::min(columnWidth(0), 130));
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        const QList<QTreeWidgetItem*> rows = selectedItems();
        if (rows.size() == 1)
            emit step_chosen(rows[0]->data(0, run_role).toInt(), rows[0]->data(0, node_role).toString());
    });
}

bool StepTable::event(QEvent* event) {
    const bool is_key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    const auto is = [&](QKeySequence::StandardKey key) {
        return is_key && static_cast<QKeyEvent*>(event)->matches(key);
    };
    if (event->type() == QEvent::ShortcutOverride && (is(QKeySequence::Copy) || is(QKeySequence::SelectAll))) {
        event->accept();
        return true;
    }
    if (!is(QKeySequence::Copy)) return QTreeWidget::event(event);
    QString text;
    for (int row = -1; row < topLevelItemCount(); ++row) {
        const QTreeWidgetItem* item = row < 0 ? headerItem() : topLevelItem(row);
        if (row >= 0 && !item->isSelected()) continue;
        QStringList cells;
        for (int column = 0; column < columnCount(); ++column)
            cells << to_qt(spreadsheet_text(item->text(column).simplified().toStdString()));
        text += cells.join('\t') + '\n';
    }
    QGuiApplication::clipboard()->setText(text);
    return true;
}

}  // namespace pixelbench::app
