#include "app/window/panels/filmstrip.hpp"

#include <QContextMenuEvent>
#include <QFileInfo>
#include <QMenu>

#include <algorithm>

#include "app/charts/labels.hpp"
#include "app/library/sources.hpp"
#include "app/pictures/pixels.hpp"
#include "app/window/style/widgets.hpp"

namespace pixelbench::app {
namespace {

enum FileRole { path_role = Qt::UserRole, tried_role };
constexpr QSize picture_size(72, 44);

}  // namespace

Filmstrip::Filmstrip(Workbench& workbench) : workbench_(workbench) {
    setAccessibleName("Filmstrip");
    setProperty("role", "filmstrip");
    setFlow(LeftToRight);
    setSpacing(3);
    setUniformItemSizes(true);
    setIconSize(picture_size);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedHeight(picture_size.height() + 22);
    hide();
    connect(this, &QListWidget::currentRowChanged, this, &Filmstrip::use_current);
    connect(&workbench, &Workbench::measuring_changed, this, &Filmstrip::load_next_thumbnail);
}

void Filmstrip::show_files(const QStringList& files, const ImageTarget& target) {
    loader_.cancel_all();
    clear();
    const QIcon placeholder = icon("image");
    for (const QString& file : files) {
        auto* item = new QListWidgetItem(placeholder, {}, this);
        item->setData(path_role, file);
        item->setData(Qt::AccessibleTextRole, QFileInfo(file).fileName());
        item->setToolTip(plain_tooltip(QFileInfo(file).fileName()));
        item->setSizeHint(picture_size + QSize(6, 6));
    }
    target_ = target;
    setVisible(!files.isEmpty());
    setCurrentRow(0);
}

QStringList Filmstrip::files() const {
    QStringList paths;
    for (int row = 0; row < count(); ++row) paths << item(row)->data(path_role).toString();
    return paths;
}

void Filmstrip::step(int rows) {
    if (count() > 0) setCurrentRow(std::clamp(currentRow() + rows, 0, count() - 1));
}

void Filmstrip::use_current() {
    if (!currentItem()) return;
    // The input that the first image made is the one at the place where they were dropped.
    for (const Node& node : workbench_.document().pipeline().nodes) {
        if (target_.position && node.position == target_.position && node.op == input_operation) target_ = {node.id};
    }
    workbench_.worker().cancel(image_job_);
    image_job_ = workbench_.use_image(currentItem()->data(path_role).toString().toStdString(), target_);
}

void Filmstrip::paintEvent(QPaintEvent* event) {
    QListWidget::paintEvent(event);
    load_next_thumbnail();
}

void Filmstrip::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu;
    menu.addAction("Close the filmstrip");
    if (menu.exec(event->globalPos())) show_files({}, {});
}

void Filmstrip::load_next_thumbnail() {
    if (!loader_.jobs().empty() || workbench_.measuring()) return;
    for (int row = 0; row < count(); ++row) {
        QListWidgetItem* next = item(row);
        if (visualItemRect(next).left() > viewport()->width()) return;
        if (visualItemRect(next).right() < 0 || next->data(tried_role).toBool()) continue;
        next->setData(tried_role, true);
        const auto load = [next, path = next->data(path_role).toString()](const Progress&) -> Worker::Continuation {
            try {
                const ImageFile file = library::load_source(path.toStdString());
                const auto colors = ScreenColors::of(file.metadata.color_profile);
                return [next, picture = thumbnail_of(file.image, picture_size * 2, colors.get())] {
                    // Padded, since a list would put a narrow picture at the left of its place.
                    QRect padded({}, picture_size * 2);
                    padded.moveCenter(picture.rect().center());
                    const QPixmap centred = QPixmap::fromImage(picture.copy(padded));
                    QIcon shown(centred);
                    shown.addPixmap(centred, QIcon::Selected);
                    next->setIcon(shown);
                };
            } catch (const Error& error) {
                return [next, reason = to_qt(error.what())] {
                    next->setIcon(icon("warning"));
                    next->setToolTip(plain_tooltip(reason));
                };
            }
        };
        loader_.submit({}, load, [this] { load_next_thumbnail(); });
        return;
    }
}

}  // namespace pixelbench::app
