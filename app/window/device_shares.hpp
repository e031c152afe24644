#pragma once

#include <QWidget>
#include <map>

#include "core/device/device_info.hpp"

class QBoxLayout;
class QCheckBox;
class QLabel;

namespace pixelbench::app {

/// A box to tick for each device that may share a batch.
class DeviceShares : public QWidget {
public:
    DeviceShares();

    /// `usual` runs the batch while none is ticked.
    void offer(const std::vector<DeviceInfo>& devices, const std::string& usual);
    [[nodiscard]] std::vector<std::string> chosen() const;

private:
    QBoxLayout* row_;
    QLabel* hint_;
    /// By id.
    std::map<std::string, QCheckBox*> boxes_;
};

}  // namespace pixelbench::app
