#pragma once

#include <QDoubleSpinBox>
#include <QKeyEvent>
#include <QLineEdit>

namespace pixelbench::app {

/// Shows numbers as files hold them, with a point and no trailing zeros, and takes a comma for the point too.
/// It reports a typed value when it is entered, not at each key.
class NumberBox : public QDoubleSpinBox {
public:
    explicit NumberBox(const QString& accessible_name, bool whole = false) {
        setAccessibleName(accessible_name);
        QLocale plain = QLocale::c();
        plain.setNumberOptions(QLocale::RejectGroupSeparator | QLocale::OmitGroupSeparator);
        setLocale(plain);
        setDecimals(whole ? 0 : 12);
        setKeyboardTracking(false);
        setCorrectionMode(CorrectToNearestValue);
        setAlignment(Qt::AlignRight);
    }

    /// Emits nothing, and leaves alone what is being typed.
    void show_number(double number) {
        const QSignalBlocker quiet(this);
        if (number != value()) setValue(number);
    }

protected:
    [[nodiscard]] QString textFromValue(double number) const override {
        return QString::number(number, 'f', QLocale::FloatingPointShortest);
    }

    QValidator::State validate(QString& text, int& position) const override {
        return QDoubleSpinBox::validate(text.replace(',', '.'), position);
    }

    bool event(QEvent* event) override {
        // With nothing typed to take back, Undo is the window's.
        if (event->type() == QEvent::ShortcutOverride && !lineEdit()->isModified()) {
            const auto* key = static_cast<QKeyEvent*>(event);
            if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
        }
        return QDoubleSpinBox::event(event);
    }

    void keyPressEvent(QKeyEvent* event) override {
        QDoubleSpinBox::keyPressEvent(event);
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) lineEdit()->setModified(false);
    }
};

}  // namespace pixelbench::app
