#pragma once

#include <QWidget>
#include <functional>

#include "app/library/batch_files.hpp"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace pixelbench::app {

class DeviceShares;
class Workbench;

/// What a batch is to read and write. It shows only the rows that the canvas's pipeline needs.
class BatchForm : public QWidget {
    Q_OBJECT

public:
    explicit BatchForm(Workbench& workbench);

    /// The filmstrip's files, or else the first input's.
    void add_inputs_in_use(const QStringList& filmstrip);
    void add_inputs(const QStringList& paths);
    [[nodiscard]] bool is_complete() const;

    /// The canvas's pipeline as it stands, with no items yet. These two throw UsageError.
    [[nodiscard]] Batch batch() const;
    [[nodiscard]] library::BatchFiles files_for(const Pipeline& pipeline) const;
    /// Keeps the choices for the next form.
    void remember() const;

signals:
    void changed();

private:
    QPushButton* button(const QString& text, const std::function<void()>& work);
    QLayout* input_list();
    QLayout* page_fields();
    [[nodiscard]] QStringList inputs() const;
    void follow();

    Workbench* workbench_;
    QFormLayout* form_ = nullptr;
    QListWidget* inputs_ = nullptr;
    QCheckBox* recursive_ = nullptr;
    QComboBox* node_ = nullptr;
    QLineEdit* folder_ = nullptr;
    QComboBox* format_ = nullptr;
    QLineEdit* table_ = nullptr;
    QLineEdit* pages_ = nullptr;
    QCheckBox* stacks_ = nullptr;
    DeviceShares* devices_ = nullptr;
    QCheckBox* skip_ = nullptr;
};

}  // namespace pixelbench::app
