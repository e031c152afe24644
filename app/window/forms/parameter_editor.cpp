#include "app/window/forms/parameter_editor.hpp"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QSlider>
#include <QStyle>
#include <algorithm>
#include <cmath>

#include "app/charts/labels.hpp"
#include "app/window/forms/number_box.hpp"
#include "app/window/style/widgets.hpp"
#include "core/text.hpp"

namespace pixelbench::app {
namespace {

QHBoxLayout* row_in(QWidget* widget) {
    auto* layout = new QHBoxLayout(widget);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    return layout;
}

/// Its handle jumps to where it is pressed, and all from press to release is one drag.
class Slider : public QSlider {
public:
    explicit Slider(ParameterEditor& editor) : QSlider(Qt::Horizontal), editor_(editor) {}

protected:
    void mousePressEvent(QMouseEvent* event) override {
        constexpr int handle_width = 14;
        emit editor_.drag_started();
        const int x = static_cast<int>(event->position().x()) - handle_width / 2;
        const int span = width() - handle_width;
        if (std::abs(x - QStyle::sliderPositionFromValue(minimum(), maximum(), value(), span)) > handle_width / 2) {
            setValue(QStyle::sliderValueFromPosition(minimum(), maximum(), x, span));
        }
        QSlider::mousePressEvent(event);
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        QSlider::mouseReleaseEvent(event);
        emit editor_.drag_ended();
    }

private:
    ParameterEditor& editor_;
};

class NumberEditor : public ParameterEditor {
public:
    explicit NumberEditor(const Parameter& parameter)
        : parameter_(parameter),
          slider_(new Slider(*this)),
          box_(new NumberBox(to_qt(parameter.name), parameter.kind == Parameter::Kind::integer)),
          unit_(narrow_combo(is_length() ? "Per cent, or pixels" : "Per cent of the range, or the image's own levels",
                             2)) {
        const bool has_unit = is_length() || parameter.kind == Parameter::Kind::level;
        slider_->setAccessibleName(to_qt(parameter.name));
        slider_->setMinimumWidth(40);
        box_->setRange(parameter.minimum, parameter.maximum);
        box_->setFixedWidth(has_unit ? 52 : 72);
        box_->setButtonSymbols(QAbstractSpinBox::NoButtons);
        unit_->addItems({"%", ""});
        unit_->view()->setMinimumWidth(80);
        QHBoxLayout* layout = row_in(this);
        layout->addWidget(slider_, 1);
        layout->addWidget(box_);
        layout->addWidget(unit_);
        layout->addStretch();
        if (!has_unit) unit_->hide();

        connect(slider_, &QSlider::valueChanged, this, [this](int notch) {
            // Through text, so that three notches of 0.1 are 0.3 and no more.
            commit(QString::number(first_ + notch * step_, 'g', 10).toDouble());
        });
        connect(box_, &QDoubleSpinBox::valueChanged, this, &NumberEditor::commit);
        connect(unit_, &QComboBox::activated, this, [this](int unit) {
            if ((unit == 0) == percent_) return;
            percent_ = unit == 0;
            // Only the operation knows what a length is a share of.
            if (is_length()) return commit(box_->value());
            const double factor = percent_ ? 100 / full_scale(type_) : full_scale(type_) / 100;
            commit(QString::number(box_->value() * factor, 'g', 6).toDouble());
        });
    }

    void show_value(const Value& value, PixelType type) override {
        const auto* text = std::get_if<std::string>(&value);
        percent_ = text != nullptr;
        type_ = type;
        shown_ = text ? parse_number(text->substr(0, text->size() - 1)).value_or(0) : std::get<double>(value);
        unit_->setItemText(1, is_length() ? "px" : "/" + QString::number(full_scale(type)));
        unit_->setCurrentIndex(percent_ ? 0 : 1);
        box_->show_number(shown_);
        scale_slider();
    }

private:
    [[nodiscard]] bool is_length() const { return parameter_.kind == Parameter::Kind::length; }

    void scale_slider() {
        auto [low, high] = parameter_.slider.value_or(std::pair(parameter_.minimum, parameter_.maximum));
        bool whole = parameter_.kind == Parameter::Kind::integer;
        if (parameter_.kind == Parameter::Kind::level) {
            high = percent_ ? 100 : full_scale(type_);
            low = parameter_.slider && low < 0 ? -high : 0;
            whole = high > 1;
        }
        if (is_length() && percent_) high = 25;
        step_ = whole ? 1 : std::pow(10, std::floor(std::log10(std::max(high - low, 1e-9) / 50)));
        first_ = std::ceil(low / step_ - 1e-9) * step_;
        if (parameter_.odd) {
            step_ = 2;
            first_ += std::fmod(first_, 2) == 0 ? 1 : 0;
        }
        box_->setSingleStep(step_);
        const bool bounded = high - low <= 1e6;
        slider_->setHidden(!bounded);
        if (!bounded) return;
        const QSignalBlocker quiet(slider_);
        slider_->setRange(0, static_cast<int>((high - first_) / step_ + 1e-9));
        slider_->setPageStep(std::max(1, slider_->maximum() / 10));
        slider_->setValue(static_cast<int>(std::lround(std::clamp((shown_ - first_) / step_, 0.0, 1e9))));
    }

    void commit(double number) {
        if (parameter_.odd && std::fmod(number, 2) == 0 && parameter_.default_value != Value(number)) {
            number += (number > shown_ && number < parameter_.maximum) || number <= parameter_.minimum ? 1 : -1;
            box_->show_number(number);
        }
        emit edited(percent_ ? Value(to_text(number) + "%") : Value(number));
    }

    const Parameter& parameter_;
    Slider* slider_;
    NumberBox* box_;
    QComboBox* unit_;
    PixelType type_ = PixelType::u8;
    bool percent_ = false;
    double shown_ = 0;
    /// The slider's notch n stands for first_ + n * step_.
    double first_ = 0;
    double step_ = 1;
};

class SwitchEditor : public ParameterEditor {
public:
    explicit SwitchEditor(const Parameter& parameter) : box_(new QCheckBox) {
        box_->setAccessibleName(to_qt(parameter.name));
        row_in(this)->addWidget(box_);
        connect(box_, &QCheckBox::clicked, this, [this](bool on) { emit edited(on); });
    }

    void show_value(const Value& value, PixelType /*type*/) override { box_->setChecked(std::get<bool>(value)); }

private:
    QCheckBox* box_;
};

class ChoiceEditor : public ParameterEditor {
public:
    explicit ChoiceEditor(const Parameter& parameter) : combo_(narrow_combo(to_qt(parameter.name), 6)) {
        combo_->setToolTip({});
        for (const std::string& choice : parameter.choices) combo_->addItem(to_qt(choice));
        row_in(this)->addWidget(combo_);
        connect(combo_, &QComboBox::textActivated, this,
                [this](const QString& text) { emit edited(text.toStdString()); });
    }

    void show_value(const Value& value, PixelType /*type*/) override { combo_->setCurrentText(to_qt(to_text(value))); }

private:
    QComboBox* combo_;
};

class TextEditor : public ParameterEditor {
public:
    explicit TextEditor(const Parameter& parameter) : field_(new QLineEdit) {
        field_->setAccessibleName(to_qt(parameter.name));
        // A dropped file is the window's to open.
        field_->setAcceptDrops(false);
        row_in(this)->addWidget(field_);
        connect(field_, &QLineEdit::editingFinished, this, [this] {
            if (!field_->isModified()) return;
            field_->setModified(false);
            emit edited(field_->text().trimmed().toStdString());
        });
    }

    void show_value(const Value& value, PixelType /*type*/) override {
        if (!field_->isModified()) field_->setText(to_qt(to_text(value)));
    }

private:
    QLineEdit* field_;
};

}  // namespace

ParameterEditor* make_editor(const Parameter& parameter) {
    switch (parameter.kind) {
        case Parameter::Kind::integer:
        case Parameter::Kind::number:
        case Parameter::Kind::level:
        case Parameter::Kind::length: return new NumberEditor(parameter);
        case Parameter::Kind::boolean: return new SwitchEditor(parameter);
        case Parameter::Kind::choice: return new ChoiceEditor(parameter);
        case Parameter::Kind::matrix: return make_matrix_editor(parameter);
        case Parameter::Kind::code: return make_code_editor(parameter);
        case Parameter::Kind::numbers:
        case Parameter::Kind::text: break;
    }
    return new TextEditor(parameter);
}

}  // namespace pixelbench::app
