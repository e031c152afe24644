#pragma once

#include <QWidget>

#include "core/result/route.hpp"

class QComboBox;

namespace pixelbench::app {

/// Where the user's data starts and where it is wanted, for the toolbar. It is remembered.
class EndsChoice : public QWidget {
public:
    EndsChoice();

    [[nodiscard]] Route route() const;

private:
    QComboBox* from_;
    QComboBox* to_;
};

}  // namespace pixelbench::app
