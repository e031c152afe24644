#include "app/window/ends_choice.hpp"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSettings>

#include "app/window/style/widgets.hpp"

namespace pixelbench::app {

EndsChoice::EndsChoice()
    : from_(narrow_combo("Where the data starts", 4)), to_(narrow_combo("Where the data is wanted", 4)) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 6, 0);
    layout->setSpacing(5);
    for (QComboBox* combo : {from_, to_}) {
        const QString word = combo == from_ ? "From" : "to";
        const QString key = "ends/" + word.toLower();
        set_choices(combo,
                    {{"file", static_cast<int>(End::file)},
                     {"host", static_cast<int>(End::host)},
                     {"device", static_cast<int>(End::device)}},
                    std::clamp(QSettings().value(key).toInt(), 0, static_cast<int>(End::device)));
        combo->setToolTip(
            combo->accessibleName() +
            ": in a file, in the host's memory, or in the GPU's.\nThe verdict answers for these ends first.");
        connect(combo, &QComboBox::activated, this, [key](int index) { QSettings().setValue(key, index); });
        auto* label = new QLabel(word);
        label->setProperty("role", "faint");
        layout->addWidget(label);
        layout->addWidget(combo);
    }
}

Route EndsChoice::route() const {
    return {static_cast<End>(from_->currentData().toInt()), static_cast<End>(to_->currentData().toInt())};
}

}  // namespace pixelbench::app
