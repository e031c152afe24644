#include "app/window/device_shares.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>

#include "app/window/style/widgets.hpp"

namespace pixelbench::app {

DeviceShares::DeviceShares() : row_(new QHBoxLayout(this)), hint_(text_label({}, "caption")) {
    row_->setContentsMargins({});
    row_->setSpacing(14);
    hint_->setWordWrap(false);
    row_->addWidget(hint_, 1);
}

void DeviceShares::offer(const std::vector<DeviceInfo>& devices, const std::string& usual) {
    hint_->setText(QString("With none ticked: %1.").arg(QString::fromStdString(usual)));
    for (const DeviceInfo& device : devices) {
        if (boxes_.contains(device.id)) continue;
        QCheckBox* box = boxes_[device.id] = new QCheckBox(QString::fromStdString(device.id));
        box->setToolTip(QString::fromStdString(device.name).toHtmlEscaped());
        row_->insertWidget(row_->count() - 1, box);
    }
}

std::vector<std::string> DeviceShares::chosen() const {
    std::vector<std::string> ids;
    for (const auto& [id, box] : boxes_) {
        if (box->isChecked()) ids.push_back(id);
    }
    return ids;
}

}  // namespace pixelbench::app
