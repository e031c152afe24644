#include "app/window/sweep_dialog.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <cmath>

#include "app/charts/labels.hpp"
#include "app/window/style/widgets.hpp"

namespace pixelbench::app {
namespace {

/// Empty for a parameter whose values cannot stand in a comma list.
QString suggested_values(const Parameter& parameter) {
    using Kind = Parameter::Kind;
    if (parameter.kind == Kind::boolean) return "false, true";
    if (parameter.kind == Kind::level) return "10%, 25%, 50%, 75%";
    QStringList values;
    for (const std::string& choice : parameter.choices) values << to_qt(choice);
    if (parameter.kind == Kind::integer || parameter.kind == Kind::number) {
        const auto [least, most] = parameter.slider.value_or(std::pair(parameter.minimum, parameter.maximum));
        for (const double share : {0.06, 0.125, 0.25, 0.5, 1.0}) {
            const double value = std::lerp(least, most, share);
            values << (parameter.kind == Kind::number ? QString::number(value, 'g', 2)
                                                      : QString::number(std::llround(value) | (parameter.odd ? 1 : 0)));
        }
    }
    values.removeDuplicates();
    return values.join(", ");
}

}  // namespace

std::optional<SweepAxis> ask_sweep_axis(QWidget* parent, Workbench& workbench) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Sweep");
    QComboBox* over = narrow_combo("Over", 36);
    auto* values = new QLineEdit;
    values->setAccessibleName("Values");
    values->setPlaceholderText("Automatic, or such as 640x480, 1920x1080");
    QStringList suggestions{""};
    over->addItem("Image size", to_qt(over_size));
    for (const Node& node : workbench.document().pipeline().nodes) {
        const Operation* operation = workbench.catalogue().find(node.op);
        if (operation == nullptr || node.bypass) continue;
        for (const Parameter& parameter : operation->parameters) {
            const QString suggestion = suggested_values(parameter);
            if (suggestion.isEmpty()) continue;
            const QString name = to_qt(node.id + "." + parameter.name);
            over->addItem(name, name);
            suggestions << suggestion;
        }
    }
    QObject::connect(over, &QComboBox::currentIndexChanged, values,
                     [&](int index) { values->setText(suggestions[index]); });

    QLabel* fault = text_label({}, "error");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Sweep", QDialogButtonBox::AcceptRole)->setDefault(true);
    auto* form = new QFormLayout(&dialog);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow(text_label("Times each device at each point, and finds where the GPU overtakes the CPU.", "faint"));
    form->addRow("Over", over);
    form->addRow("Values", values);
    form->addRow(fault);
    form->addRow(buttons);
    fault->hide();

    SweepAxis axis;
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        try {
            axis = parse_sweep_axis((over->currentData().toString() + "=" + values->text()).toStdString());
            check_sweep_axis(axis, workbench.document().pipeline(), workbench.catalogue());
            dialog.accept();
        } catch (const UsageError& error) {
            fault->setText(to_qt(error.what()));
            fault->show();
        }
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(axis) : std::nullopt;
}

}  // namespace pixelbench::app
