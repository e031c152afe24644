#include "app/window/canvas/node_search.hpp"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QVBoxLayout>
#include <algorithm>
#include <map>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/window/style/widgets.hpp"

namespace pixelbench::app {

std::vector<const Operation*> matching_operations(const Catalogue& catalogue, const QString& query) {
    const QStringList words = query.toLower().split(' ', Qt::SkipEmptyParts);
    std::map<std::string, int> family_order;
    std::multimap<int, const Operation*> ranked;
    for (const Operation& operation : catalogue.operations()) {
        const QString name = to_qt(operation.name);
        const QString all = to_qt(operation.name + " " + operation.family + " " + operation.help).toLower();
        if (!std::ranges::all_of(words, [&](const QString& word) { return all.contains(word); })) continue;
        if (words.isEmpty()) {
            ranked.emplace(family_order.emplace(operation.family, family_order.size()).first->second, &operation);
        } else {
            const std::array ways{name == words.front(), name.startsWith(words.front()), name.contains(words.front())};
            ranked.emplace(std::ranges::count(ways, false), &operation);
        }
    }
    std::vector<const Operation*> matches;
    for (const auto& [rank, operation] : ranked) matches.push_back(operation);
    return matches;
}

NodeSearch::NodeSearch(const Catalogue& catalogue, Filter offered, std::function<void(const Operation&)> chosen,
                       QWidget* parent)
    : QFrame(parent, Qt::Popup),
      catalogue_(catalogue),
      offered_(std::move(offered)),
      chosen_(std::move(chosen)),
      query_(new QLineEdit),
      list_(new QListWidget) {
    setAttribute(Qt::WA_DeleteOnClose);
    setProperty("role", "popup");
    setFixedSize(300, 390);
    query_->setPlaceholderText("Search operations");
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setMouseTracking(true);
    QLabel* help = text_label({}, "faint");
    help->setFixedHeight(3 * fontMetrics().lineSpacing());
    help->setAlignment(Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{query_, list_, help}) layout->addWidget(widget);

    connect(query_, &QLineEdit::textChanged, this, &NodeSearch::list_matches);
    connect(query_, &QLineEdit::returnPressed, this, &NodeSearch::choose);
    connect(list_, &QListWidget::itemClicked, this, &NodeSearch::choose);
    connect(list_, &QListWidget::itemEntered, this, [this](QListWidgetItem* item) {
        if (item->flags() != Qt::NoItemFlags) list_->setCurrentItem(item);
    });
    connect(list_, &QListWidget::currentItemChanged, this, [this, help](const QListWidgetItem* item) {
        help->setText(item ? to_qt(catalogue_.at(item->text().toStdString()).help) : "No operation matches.");
    });
    list_matches();
}

void NodeSearch::pop_up(QPoint global_position) {
    const QRect room = screen()->availableGeometry();
    move(std::max(room.left(), std::min(global_position.x(), room.right() - width())),
         std::max(room.top(), std::min(global_position.y(), room.bottom() - height())));
    show();
    query_->setFocus();
}

void NodeSearch::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) {
        QFrame::keyPressEvent(event);
        return;
    }
    const int step = event->key() == Qt::Key_Up ? -1 : 1;
    for (int row = list_->currentRow() + step; list_->item(row); row += step) {
        if (list_->item(row)->flags() == Qt::NoItemFlags) continue;
        list_->setCurrentRow(row);
        return;
    }
}

void NodeSearch::list_matches() {
    list_->clear();
    std::string family;
    for (const Operation* operation : matching_operations(catalogue_, query_->text())) {
        if (!offered_(*operation)) continue;
        if (query_->text().isEmpty() && std::exchange(family, operation->family) != operation->family) {
            auto* heading = new QListWidgetItem(to_qt(family).toUpper(), list_);
            heading->setFlags(Qt::NoItemFlags);
            heading->setFont(sized_font(10, true));
        }
        auto* item = new QListWidgetItem(to_qt(operation->name), list_);
        if (!list_->currentItem()) list_->setCurrentItem(item);
    }
}

void NodeSearch::choose() {
    if (!list_->currentItem()) return;
    const Operation& operation = catalogue_.at(list_->currentItem()->text().toStdString());
    close();
    chosen_(operation);
}

}  // namespace pixelbench::app
