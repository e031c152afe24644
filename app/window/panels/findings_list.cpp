#include "app/window/panels/findings_list.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

#include "app/charts/labels.hpp"
#include "app/report/tables.hpp"
#include "app/window/style/widgets.hpp"

namespace pixelbench::app {
namespace {

/// More would push the chart out of a laptop's window.
constexpr int shown_when_folded = 2;

QToolButton* link_button(const QString& text) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setProperty("role", "link");
    return button;
}

QToolButton* apply_button(Workbench& workbench, const Advice& advice) {
    QToolButton* button = link_button("Apply");
    button->setAccessibleName("Apply " + to_qt(describe(advice)));
    button->setToolTip(plain_tooltip(to_qt(describe(advice))));
    const auto follow = [button, &workbench, advice] {
        const bool in_use = workbench.document().is_configured(advice);
        const bool is_here = advice.device.value_or(auto_device) == auto_device ||
                             std::ranges::count(workbench.machine().devices, *advice.device, &DeviceInfo::id) > 0;
        button->setText(in_use ? "In use" : "Apply");
        button->setEnabled(!in_use && is_here);
        if (!is_here) button->setText("Not here");
    };
    QObject::connect(&workbench.document(), &Document::changed, button, follow);
    QObject::connect(&workbench, &Workbench::devices_changed, button, follow);
    QObject::connect(button, &QToolButton::clicked, &workbench,
                     [&workbench, advice] { workbench.document().configure(advice); });
    follow();
    return button;
}

}  // namespace

FindingsList::FindingsList(Workbench& workbench, bool& unfolded) {
    setAccessibleName("Findings");
    const std::vector<Finding>& findings = workbench.result()->findings;
    const int count = static_cast<int>(findings.size());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 0, 8, 0);
    column->setSpacing(2);
    QToolButton* fold = link_button({});
    QList<QWidget*> further;
    for (int index = 0; index < count; ++index) {
        auto* row = new QWidget;
        auto* line = new QHBoxLayout(row);
        line->setContentsMargins({});
        QLabel* text = text_label(to_qt(findings[index].text), index == 0 ? "verdict" : nullptr);
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        line->addWidget(text, 1);
        if (findings[index].advice) line->addWidget(apply_button(workbench, *findings[index].advice), 0, Qt::AlignTop);
        column->addWidget(row);
        if (index >= shown_when_folded) further << row;
    }
    column->addWidget(fold, 0, Qt::AlignLeft);
    const auto show_rows = [fold, further, &unfolded] {
        for (QWidget* row : further) row->setVisible(unfolded);
        fold->setText(unfolded ? "Fewer findings" : QString("%1 more findings").arg(further.size()));
        if (further.size() == 1 && !unfolded) fold->setText("1 more finding");
    };
    connect(fold, &QToolButton::clicked, this, [show_rows, &unfolded] {
        unfolded = !unfolded;
        show_rows();
    });
    if (further.isEmpty()) fold->hide();
    show_rows();
}

}  // namespace pixelbench::app
