#pragma once

#include <QFrame>
#include <functional>
#include <vector>

#include "core/graph/operation.hpp"

class QLineEdit;
class QListWidget;

namespace pixelbench::app {

/// The operations in whose name, family or help every word of `query` stands, those that match by name first.
/// An empty query gives all, family by family.
std::vector<const Operation*> matching_operations(const Catalogue& catalogue, const QString& query);

/// A popup that finds an operation as one types. It deletes itself when it closes.
class NodeSearch : public QFrame {
public:
    using Filter = std::function<bool(const Operation&)>;

    NodeSearch(const Catalogue& catalogue, Filter offered, std::function<void(const Operation&)> chosen,
               QWidget* parent);

    void pop_up(QPoint global_position);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void list_matches();
    void choose();

    const Catalogue& catalogue_;
    Filter offered_;
    std::function<void(const Operation&)> chosen_;
    QLineEdit* query_;
    QListWidget* list_;
};

}  // namespace pixelbench::app
