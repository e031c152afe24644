#include <QClipboard>
#include <QComboBox>
#include <QGridLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QMimeData>
#include <QRegularExpression>
#include <QTableWidget>
#include <algorithm>
#include <cmath>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/window/forms/number_box.hpp"
#include "app/window/forms/parameter_editor.hpp"
#include "app/window/style/widgets.hpp"
#include "core/error.hpp"

namespace pixelbench::app {
namespace {

constexpr int cell_height = 24;
constexpr int most_rows_shown = 9;

/// A kernel keeps its middle when it grows or shrinks by two; otherwise cells come and go at the end.
Matrix resized(const Matrix& matrix, int rows, int columns) {
    const auto shift = [](int from, int to) { return to / 2 - from / 2; };
    const bool centred = std::max({rows, columns, matrix.rows, matrix.columns}) > 4;
    Matrix result{rows, columns, std::vector<double>(static_cast<std::size_t>(rows) * columns)};
    for (int row = 0; row < matrix.rows; ++row) {
        for (int column = 0; column < matrix.columns; ++column) {
            const int y = row + (centred ? shift(matrix.rows, rows) : 0);
            const int x = column + (centred ? shift(matrix.columns, columns) : 0);
            if (y >= 0 && y < rows && x >= 0 && x < columns) result.cells[y * columns + x] = matrix.at(row, column);
        }
    }
    return result;
}

class MatrixEditor : public ParameterEditor {
public:
    explicit MatrixEditor(const Parameter& parameter)
        : parameter_(parameter),
          presets_(narrow_combo("Preset", 6)),
          rows_(new NumberBox("Rows", true)),
          columns_(new NumberBox("Columns", true)),
          grid_(new QTableWidget) {
        presets_->setPlaceholderText("Preset");
        for (const auto& [name, matrix] : parameter.presets) presets_->addItem(to_qt(name));
        connect(presets_, &QComboBox::activated, this, [this](int index) { commit(parameter_.presets[index].second); });
        for (NumberBox* box : {rows_, columns_}) {
            box->setRange(std::max(1.0, parameter.minimum), std::min(parameter.maximum, 999.0));
            box->setToolTip(box->accessibleName());
            connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
                commit(resized(matrix_, static_cast<int>(rows_->value()), static_cast<int>(columns_->value())));
            });
        }
        grid_->setAccessibleName(to_qt(parameter.name));
        grid_->setProperty("role", "grid");
        grid_->setTabKeyNavigation(false);
        grid_->setSelectionMode(QAbstractItemView::SingleSelection);
        for (QHeaderView* header : {grid_->horizontalHeader(), grid_->verticalHeader()}) header->hide();
        grid_->horizontalHeader()->setMinimumSectionSize(34);
        grid_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        grid_->verticalHeader()->setDefaultSectionSize(cell_height);
        grid_->installEventFilter(this);
        connect(grid_, &QTableWidget::itemChanged, this, &MatrixEditor::commit_cell);

        auto* layout = new QGridLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(4);
        layout->addWidget(presets_, 0, 0);
        layout->addWidget(rows_, 0, 1);
        layout->addWidget(text_label("×", "faint"), 0, 2);
        layout->addWidget(columns_, 0, 3);
        layout->addWidget(grid_, 1, 0, 1, 4);
        layout->setColumnStretch(0, 1);
        if (parameter.presets.empty()) presets_->hide();
    }

    void show_value(const Value& value, PixelType /*type*/) override {
        if (std::get<Matrix>(value) == matrix_) return;
        matrix_ = std::get<Matrix>(value);
        fill_grid();
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool pastes = key->matches(QKeySequence::Paste);
        if (!pastes && !key->matches(QKeySequence::Copy)) return false;
        event->accept();
        if (event->type() == QEvent::ShortcutOverride) return true;
        QClipboard* clipboard = QGuiApplication::clipboard();
        if (pastes) {
            const bool table =
                clipboard->mimeData() && clipboard->mimeData()->html().contains("<table", Qt::CaseInsensitive);
            commit_read([&] { return matrix_from_clipboard(clipboard->text(), table); });
        } else {
            clipboard->setText(to_qt(to_text(matrix_)).replace(',', '\t').replace(';', '\n'));
        }
        return true;
    }

private:
    void fill_grid() {
        const QSignalBlocker quiet(grid_);
        rows_->show_number(matrix_.rows);
        columns_->show_number(matrix_.columns);
        grid_->setRowCount(matrix_.rows);
        grid_->setColumnCount(matrix_.columns);
        grid_->setFixedHeight(std::min(matrix_.rows, most_rows_shown) * cell_height + (matrix_.columns > 7 ? 14 : 2));
        double largest = 1e-30;
        for (const double cell : matrix_.cells) largest = std::max(largest, std::abs(cell));
        for (int index = 0; index < std::ssize(matrix_.cells); ++index) {
            const int row = index / matrix_.columns;
            const int column = index % matrix_.columns;
            if (!grid_->item(row, column)) grid_->setItem(row, column, new QTableWidgetItem);
            const double cell = matrix_.cells[index];
            QTableWidgetItem* item = grid_->item(row, column);
            item->setText(to_qt(to_text(cell)));
            item->setTextAlignment(Qt::AlignCenter);
            const QColor tint(cell < 0 ? 0xD55E00 : 0x3D8BE0);
            item->setBackground(with_alpha(tint, static_cast<int>(110 * std::abs(cell) / largest)));
        }
        const auto preset = std::ranges::find(parameter_.presets, matrix_, &std::pair<std::string, Matrix>::second);
        presets_->setCurrentIndex(preset == parameter_.presets.end() ? -1 : int(preset - parameter_.presets.begin()));
    }

    void commit_cell(const QTableWidgetItem* item) {
        commit_read([&] {
            const Matrix typed = matrix_from_clipboard(item->text(), true);
            if (typed.cells.size() != 1) throw UsageError("a cell holds one number");
            Matrix changed = matrix_;
            changed.cells[item->row() * matrix_.columns + item->column()] = typed.cells.front();
            return changed;
        });
    }

    void commit(const Matrix& matrix) {
        commit_read([&] { return matrix; });
    }

    void commit_read(const std::function<Matrix()>& read) {
        try {
            emit edited(parameter_.parse(read()));
        } catch (const UsageError& error) {
            emit refused(to_qt(error.what()));
        }
        fill_grid();
    }

    const Parameter& parameter_;
    QComboBox* presets_;
    NumberBox* rows_;
    NumberBox* columns_;
    QTableWidget* grid_;
    Matrix matrix_;
};

}  // namespace

ParameterEditor* make_matrix_editor(const Parameter& parameter) {
    return new MatrixEditor(parameter);
}

Matrix matrix_from_clipboard(const QString& text, bool from_spreadsheet) {
    QString cells = QString(text).replace(QChar(0x2212), '-');
    if (from_spreadsheet || cells.contains('\t')) {
        static const QRegularExpression thousands(R"((?<![\d,.])[1-9]\d{0,2},\d{3}(?!\d))");
        if (const QRegularExpressionMatch match = thousands.match(cells); match.hasMatch()) {
            throw UsageError("the comma in " + match.captured().toStdString() +
                             " may mark decimals or thousands; write decimals with a point, and no commas");
        }
        cells.replace(',', '.');
    }
    return parse_matrix(cells.toStdString());
}

}  // namespace pixelbench::app
