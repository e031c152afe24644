#include "app/window/viewer/page_slider.hpp"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

#include "app/window/style/widgets.hpp"

namespace pixelbench::app {

PageSlider::PageSlider(Workbench& workbench)
    : workbench_(workbench), slider_(new QSlider(Qt::Horizontal)), place_(text_label({}, "faint")) {
    setProperty("role", "strip");
    setAttribute(Qt::WA_StyledBackground);
    slider_->setAccessibleName("Page");
    place_->setWordWrap(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 2, 10, 2);
    layout->addWidget(place_);
    layout->addWidget(slider_, 1);

    const auto add_step = [&](const QString& name, const char* keys, QSlider::SliderAction step) {
        QAction* action = make_action(this, name, {}, {{keys}});
        connect(action, &QAction::triggered, this, [this, step] { slider_->triggerAction(step); });
        addAction(action);
    };
    add_step("Next pa&ge", "Ctrl+]", QSlider::SliderSingleStepAdd);
    add_step("Pre&vious page", "Ctrl+[", QSlider::SliderSingleStepSub);
    connect(slider_, &QSlider::valueChanged, &workbench, &Workbench::show_page);
    connect(&workbench, &Workbench::preview_changed, this, &PageSlider::follow);
    follow();
}

void PageSlider::follow() {
    const Preview& preview = workbench_.preview();
    // A file with fewer pages moves the slider, which tells the workbench.
    slider_->setRange(0, preview.pages - 1);
    const auto text_at = [&](int page) { return QString("Page %1 of 0 to %2").arg(page).arg(preview.pages - 1); };
    place_->setText(text_at(preview.page));
    place_->setMinimumWidth(place_->fontMetrics().horizontalAdvance(text_at(preview.pages - 1)) + 6);
    for (QAction* action : actions()) action->setEnabled(preview.pages > 1);
    setVisible(preview.pages > 1);
}

}  // namespace pixelbench::app
