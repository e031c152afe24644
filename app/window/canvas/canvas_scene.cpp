#include "app/window/canvas/canvas_scene.hpp"

#include <QFileInfo>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/window/canvas/wire_route.hpp"
#include "app/window/editor/workbench.hpp"

namespace pixelbench::app {
namespace {

/// Around the nodes of a fused group; the top holds its label.
constexpr QMarginsF group_margins(5, 27, 5, 6);

QString summary_of(const Node& node) {
    if (node.op == input_operation) return QFileInfo(to_qt(source_of(node))).fileName();
    QStringList parts;
    for (const auto& [name, value] : node.params) {
        const Matrix* matrix = std::get_if<Matrix>(&value);
        const QString text = matrix ? QString("%1x%2").arg(matrix->rows).arg(matrix->columns) : to_qt(to_text(value));
        if (!text.contains('\n')) parts << to_qt(name) + " " + text;
    }
    return parts.join(", ");
}

template <class Map>
typename Map::mapped_type value_in(const Map& map, const std::string& key) {
    const auto found = map.find(key);
    return found == map.end() ? typename Map::mapped_type() : found->second;
}

void draw_grid(QPainter& painter, const QRectF& rect) {
    double pitch = 22;
    while (pitch * painter.worldTransform().m11() < 16) pitch *= 2;
    QPolygonF dots;
    for (auto row = std::lround(rect.top() / pitch); row * pitch < rect.bottom(); ++row) {
        for (auto column = std::lround(rect.left() / pitch); column * pitch < rect.right(); ++column) {
            dots << QPointF(column * pitch, row * pitch);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(with_alpha(theme().faint, 95), 0));
    painter.drawPoints(dots);
    painter.setRenderHint(QPainter::Antialiasing);
}

void draw_tag(QPainter& painter, QPointF foot, const QString& text, const QColor& color) {
    painter.setFont(sized_font(11));
    QRectF tag = painter.boundingRect(QRectF(), Qt::AlignCenter, text).adjusted(-3, -2, 3, 2);
    tag.moveCenter(foot - QPointF(0, tag.height() / 2));
    painter.setPen(QPen(color, 1));
    painter.setBrush(theme().raised);
    painter.drawRoundedRect(tag, 5, 5);
    painter.setPen(theme().text);
    painter.drawText(tag, Qt::AlignCenter, text);
}

}  // namespace

CanvasScene::CanvasScene(Workbench& workbench, QObject* parent) : QGraphicsScene(parent), workbench_(workbench) {
    setItemIndexMethod(NoIndex);
    setSceneRect(-2e7, -2e7, 4e7, 4e7);
    connect(&workbench.document(), &Document::changed, this, &CanvasScene::follow_workbench);
    connect(&workbench.document(), &Document::selection_changed, this, &CanvasScene::follow_workbench);
    connect(&workbench, &Workbench::preview_changed, this, &CanvasScene::follow_workbench);
    connect(&workbench, &Workbench::figures_changed, this, &CanvasScene::follow_workbench);
}

NodeItem* CanvasScene::node(const std::string& id) const {
    return value_in(nodes_, id);
}

NodeItem* CanvasScene::node_at(QPointF point) const {
    const QList<QGraphicsItem*> near = items(QRectF(point - QPointF(6, 0), QSizeF(12, 1)));
    return near.isEmpty() ? nullptr : static_cast<NodeItem*>(near.front());
}

std::vector<Port> CanvasScene::wires_in(const QRectF& area) const {
    std::vector<Port> found;
    for (std::size_t index = 0; index < wires_.size(); ++index) {
        const QPainterPath& path = paths_[index];
        if (path.controlPointRect().adjusted(-1, -1, 1, 1).intersects(area) &&
            QPainterPathStroker().createStroke(path).intersects(area)) {
            found.push_back({wires_[index].to->id, wires_[index].port});
        }
    }
    return found;
}

QRectF CanvasScene::content_rect() const {
    QRectF content = itemsBoundingRect().adjusted(0, 8 - group_margins.top(), 0, 0);
    for (const QPainterPath& path : paths_) content |= path.boundingRect();
    return content;
}

void CanvasScene::set_sketch(Sketch sketch) {
    sketch_ = std::move(sketch);
    update();
}

void CanvasScene::follow_workbench() {
    overlay_ = overlay_of(workbench_);
    const Pipeline& pipeline = workbench_.document().pipeline();
    std::map<std::string, NodeItem*> former = std::exchange(nodes_, {});
    for (const Node& node : pipeline.nodes) {
        NodeItem*& item = nodes_[node.id];
        if (auto kept = former.extract(node.id)) {
            item = kept.mapped();
        } else {
            addItem(item = new NodeItem(node.id));
        }
        item->setPos((*node.position)[0], (*node.position)[1]);
        item->set_card(card_of(node));
    }
    for (const auto& [id, item] : former) delete item;

    wires_.clear();
    for (const Node& fed : pipeline.nodes) {
        for (int port = 0; port < std::ssize(fed.inputs); ++port) {
            if (const NodeItem* feeder = node(fed.inputs[port])) wires_.push_back({feeder, node(fed.id), port});
        }
    }
    lay_wires();
    update();
}

void CanvasScene::lay_wires() {
    decltype(laid_for_) layout;
    for (const Wire& wire : wires_)
        layout.first.emplace_back(wire.from->output_point(), wire.to->input_point(wire.port));
    for (const auto& [id, item] : nodes_) layout.second.push_back(item->body());
    if (layout == laid_for_) return;
    paths_ = route_wires(layout.first, layout.second);
    laid_for_ = std::move(layout);
}

NodeCard CanvasScene::card_of(const Node& node) const {
    const NodePreview preview = value_in(workbench_.preview().nodes, node.id);
    NodeCard card{.title = to_qt(node.id),
                  .summary = summary_of(node),
                  .has_output = node.op != output_operation,
                  .device = to_qt(overlay_.devices.contains(node.id) ? overlay_.devices.at(node.id) : node.device),
                  .pinned = !node.device.empty(),
                  .thumbnail = preview.thumbnail,
                  .has_alpha = preview.format && preview.format->has_alpha(),
                  .is_figure = !preview.caption.isEmpty(),
                  .error = to_qt(preview.error),
                  .bypassed = node.bypass,
                  .selected = workbench_.document().selection().contains(node.id),
                  .bar = value_in(overlay_.bars, node.id),
                  .stale = overlay_.stale};
    if (const Operation* operation = workbench_.catalogue().find(node.op)) {
        card.help = to_qt(node.op + ": " + operation->help);
        for (const PortType& port : operation->ports) card.ports << to_qt(port.name);
        if (node.inputs.size() <= operation->ports.size())
            card.number_ports =
                static_cast<int>(std::ranges::count(operation->ports, ValueKind::number, &PortType::kind));
    }
    // A wire to a port that the operation lacks must still be there to be removed.
    while (card.ports.size() < std::ssize(node.inputs)) card.ports << "?";
    if (overlay_.formats.contains(node.id)) card.format = to_qt(describe(overlay_.formats.at(node.id)));
    if (node.bypass) card.note = "bypassed";
    if (card.thumbnail.isNull()) card.note = card.format.isEmpty() ? "waits for its input" : "…";
    if (!preview.caption.isEmpty()) card.note = preview.caption;
    if (overlay_.stand_ins.contains(node.id)) {
        card.summary = overlay_.stand_ins.at(node.id);
        card.note = "stand-in picture";
    }
    return card;
}

void CanvasScene::drawBackground(QPainter* painter, const QRectF& rect) {
    painter->fillRect(rect, theme().canvas);
    draw_grid(*painter, rect);
    for (const FusedGroup& group : overlay_.groups) {
        QRectF extent;
        for (const std::string& id : group.nodes) extent |= node(id) ? node(id)->body() + group_margins : QRectF();
        if (extent.intersects(rect)) draw_group(*painter, group);
    }
    for (std::size_t index = 0; index < wires_.size(); ++index) draw_wire(*painter, wires_[index], paths_[index], rect);
}

void CanvasScene::draw_group(QPainter& painter, const FusedGroup& group) const {
    QPainterPath outline;
    outline.setFillRule(Qt::WindingFill);
    std::set<const NodeItem*> members;
    for (const std::string& id : group.nodes) {
        if (!node(id)) return;
        members.insert(node(id));
        outline.addRoundedRect(node(id)->body() + group_margins, 12, 12);
    }
    // Bridges along the wires, rather than one box, which could take in nodes that are no members.
    for (const Wire& wire : wires_) {
        if (!members.contains(wire.from) || !members.contains(wire.to)) continue;
        const QRectF from = (wire.from->body() + group_margins).adjusted(0, 0, -12, 0);
        const QRectF to = (wire.to->body() + group_margins).adjusted(12, 0, 0, 0);
        // A wire that skips a column passes other nodes.
        if (from.right() > to.left() || to.left() - from.right() > node_width + column_pitch / 2) continue;
        outline.addPolygon(QPolygonF({from.topRight(), to.topLeft(), to.bottomLeft(), from.bottomRight()}));
        outline.closeSubpath();
    }
    painter.setPen(QPen(with_alpha(theme().accent, 150), 1.2, Qt::DashLine));
    painter.setBrush(with_alpha(theme().accent, 18));
    painter.drawPath(outline.simplified());

    const QRectF first = node(group.nodes.front())->body();
    const QRectF label(first.left() + 2, first.top() - 23, node_width, 19);
    painter.setFont(sized_font(11));
    painter.setPen(theme().faint);
    painter.drawText(label, Qt::AlignVCenter, "fused into one step");
    if (!group.bar.segments.empty()) {
        paint_step_bar(painter, label.adjusted(118, 0, 200, 0), group.bar, overlay_.stale);
    }
}

void CanvasScene::draw_wire(QPainter& painter, const Wire& wire, const QPainterPath& path,
                            const QRectF& visible) const {
    const Port end{wire.to->id, wire.port};
    if (end == sketch_.lifted || !path.controlPointRect().adjusted(-50, -50, 50, 50).intersects(visible)) return;
    if (end == sketch_.marked) painter.strokePath(path, QPen(with_alpha(theme().accent, 130), 9));
    const auto found = overlay_.crossings.find({end.node, end.index});
    if (found == overlay_.crossings.end()) {
        painter.strokePath(path, QPen(theme().faint, 2));
        return;
    }
    const Crossing& crossing = found->second;
    const QColor color = phase_color(crossing.upload ? Phase::upload : Phase::download);
    if (crossing.upload && crossing.download) painter.strokePath(path, QPen(phase_color(Phase::download), 4));
    QPen dashes(color, 4, Qt::CustomDashLine, Qt::FlatCap);
    dashes.setDashPattern({1.6, 0.9});
    painter.strokePath(path, dashes);

    const QPointF middle = path.pointAtPercent(0.5);
    const QString figures = (crossing.size + "\n" + crossing.time).trimmed();
    if (!figures.isEmpty()) draw_tag(painter, middle - QPointF(0, 9), figures, color);
    painter.setFont(sized_font(10));
    painter.setPen(theme().faint);
    const QString direction = QString(crossing.download ? "download\n" : "") + (crossing.upload ? "upload" : "");
    const QRectF room(middle + QPointF(-40, 7), QSizeF(80, 30));
    const QRectF words = painter.boundingRect(room, Qt::AlignHCenter, direction.trimmed());
    // A wire that bends downwards runs on behind them.
    painter.fillRect(words, theme().canvas);
    painter.drawText(words, Qt::AlignHCenter, direction);
}

void CanvasScene::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    const NodeItem* target = node(sketch_.drop_target);
    painter->setPen(QPen(theme().accent, 0));
    painter->setBrush(with_alpha(theme().accent, target ? 80 : 30));
    if (target) painter->drawRoundedRect(target->body(), 8, 8);
    if (!sketch_.band.isNull()) painter->drawRect(sketch_.band);
    if (!sketch_.wire) return;
    const QPainterPath path = curve_between(sketch_.wire->p1(), sketch_.wire->p2());
    painter->strokePath(path, QPen(sketch_.refusal.isEmpty() ? theme().accent : theme().error, 2.5));
    if (!sketch_.refusal.isEmpty()) draw_tag(*painter, path.pointAtPercent(0.5), sketch_.refusal, theme().error);
}

}  // namespace pixelbench::app
