#include "app/charts/chart.hpp"

#include <qcustomplot.h>

#include <QToolTip>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>

#include "app/charts/figures.hpp"
#include "app/charts/labels.hpp"

namespace pixelbench {
namespace {

constexpr int top_margin = 20;
constexpr int bottom_margin = 22;
constexpr int least_row_height = 14;
constexpr int best_row_height = 22;
constexpr int most_row_height = 34;
/// In rows.
constexpr double group_gap = 0.5;
/// No phase is drawn thinner, so that 0.05 ms shows beside 60 ms.
constexpr double least_segment_width = 3;

/// Ticks that carry their unit.
template <class Ticker>
class UnitTicker : public Ticker {
public:
    explicit UnitTicker(QString (*text)(double)) : text_(text) {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return text_(tick);
    }

private:
    QString (*text_)(double);
};

void set_scale(QCPAxis* axis, bool logarithmic, QString (*text)(double)) {
    axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (logarithmic) {
        axis->setTicker(QSharedPointer<UnitTicker<QCPAxisTickerLog>>::create(text));
        axis->ticker()->setTickCount(8);
    } else {
        axis->setTicker(QSharedPointer<UnitTicker<QCPAxisTicker>>::create(text));
    }
}

/// The rows of a bar chart with their labels. QCPBars cannot give a stacked segment a least width.
class BarLayer : public QCPLayerable {
public:
    BarLayer(QCustomPlot* plot, Bars content, const Theme& colors)
        : QCPLayerable(plot, "main"), bars(std::move(content)), colors_(colors) {
        const QFontMetrics plain(sized_font(11));
        const QFontMetrics bold(sized_font(11, true));
        for (std::size_t row = 0; row < bars.rows.size(); ++row) {
            const BarRow& bar = bars.rows[row];
            if (starts_group(row)) extent += row == 0 ? group_gap / 2 : group_gap;
            tops_.push_back(extent++);
            group_width_ = std::max(group_width_, std::min(bold.horizontalAdvance(bar.group) + 2, 150));
            label_width_ = std::max(label_width_, std::min(plain.horizontalAdvance(bar.label) + 2, 230));
            figure_widths_.push_back(bold.horizontalAdvance(bar.figure) + plain.horizontalAdvance(bar.remark) + 28);
            // Each new series goes after the one that it follows in its bar.
            auto place = series_.begin();
            for (const Segment& segment : bar.segments) {
                const auto known = std::ranges::find(series_, segment.series);
                place = std::next(known == series_.end() ? series_.insert(place, segment.series) : known);
            }
        }
        extent += group_gap / 2;
    }

    /// The widest axis that leaves room for each bar's figure after it.
    [[nodiscard]] QMargins margins() const {
        const int left = group_width_ + label_width_ + 30;
        const double room = mParentPlot->viewport().width() - left;
        double width = room - 26;
        const QCPRange range = mParentPlot->xAxis->range();
        const bool logarithmic = mParentPlot->xAxis->scaleType() == QCPAxis::stLogarithmic;
        for (std::size_t row = 0; !bars.timeline && row < bars.rows.size(); ++row) {
            const BarRow& bar = bars.rows[row];
            const double end =
                std::min(std::max(bar.length_ms(), bar.spread_ms ? bar.spread_ms->second : 0), range.upper);
            const double share =
                logarithmic ? std::log(end / range.lower) / std::log(range.upper / range.lower) : end / range.upper;
            if (share > 0) width = std::min(width, (room - figure_widths_[row]) / share);
        }
        return {left, top_margin, static_cast<int>(room - std::max(width, 40.0)), bottom_margin};
    }

    [[nodiscard]] QRectF row_rect(std::size_t row) const {
        const QCPAxis* axis = mParentPlot->yAxis;
        return {QPointF(0, axis->coordToPixel(tops_[row])),
                QPointF(mParentPlot->viewport().width(), axis->coordToPixel(tops_[row] + 1))};
    }

    [[nodiscard]] std::vector<QRectF> segment_rects(std::size_t row) const {
        const BarRow& bar = bars.rows[row];
        const QRectF line = row_rect(row);
        const double height = std::min(line.height() - 4, line.height() * 0.72);
        const double top = line.center().y() - height / 2;
        double left = mParentPlot->axisRect()->left();
        const double width = x_of(bar.length_ms()) - left;
        std::vector<QRectF> rects;
        for (const Segment& segment : bar.segments) {
            if (bars.timeline) {
                left = x_of(segment.start_ms);
                rects.emplace_back(left, top, std::max(x_of(segment.start_ms + segment.length_ms) - left, 1.5), height);
            } else {
                const double share = segment.length_ms > 0 ? segment.length_ms / bar.length_ms() : 0;
                left = rects.emplace_back(left, top, std::max(width * share, least_segment_width), height).right();
            }
        }
        return rects;
    }

    /// The row and the segment under a point; either may be null.
    [[nodiscard]] std::pair<const BarRow*, const Segment*> at(QPointF point) const {
        for (std::size_t row = 0; row < bars.rows.size(); ++row) {
            if (!row_rect(row).contains(point)) continue;
            const std::vector<QRectF> rects = segment_rects(row);
            const auto hit = std::ranges::find_if(
                rects, [&](const QRectF& rect) { return rect.adjusted(-1, -3, 1, 3).contains(point); });
            return {&bars.rows[row], hit == rects.end() ? nullptr : &bars.rows[row].segments[hit - rects.begin()]};
        }
        return {};
    }

    Bars bars;
    /// The height of all rows and gaps, in rows.
    double extent = 0;

    int marked_run = -1;

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override {
        draw_legend(*painter);
        for (std::size_t row = 0; row < bars.rows.size(); ++row) {
            draw_labels(*painter, row);
            draw_bar(*painter, row);
        }
    }

private:
    [[nodiscard]] bool starts_group(std::size_t row) const {
        return row == 0 || bars.rows[row].group != bars.rows[row - 1].group;
    }

    [[nodiscard]] double x_of(double milliseconds) const {
        const QCPAxis* axis = mParentPlot->xAxis;
        return axis->coordToPixel(bars.timeline ? milliseconds : std::max(milliseconds, axis->range().lower));
    }

    void draw_legend(QPainter& painter) const {
        painter.setFont(sized_font(11));
        painter.setPen(colors_.text);
        const auto width_of = [&](const Series& series) {
            return painter.fontMetrics().horizontalAdvance(series.name) + 28;
        };
        int left = mParentPlot->viewport().width();
        for (const Series& series : series_) left -= width_of(series);
        left = std::max(10, std::min(left, mParentPlot->axisRect()->left()));
        for (const Series& series : series_) {
            painter.fillRect(left, top_margin / 2 - 5, 10, 10, series.color);
            painter.drawText(QRect(left + 14, 0, width_of(series), top_margin), Qt::AlignVCenter, series.name);
            left += width_of(series);
        }
    }

    void draw_labels(QPainter& painter, std::size_t row) const {
        const BarRow& bar = bars.rows[row];
        const QRectF line = row_rect(row);
        const bool marked = bar.run >= 0 && bar.run == marked_run;
        if (marked) {
            painter.fillRect(line.adjusted(group_width_ + 15, 0, -4, 0), with_alpha(colors_.accent, 26));
        }
        painter.setFont(sized_font(11));
        painter.setPen(marked ? colors_.text : colors_.faint);
        painter.drawText(QRectF(group_width_ + 22, line.top(), label_width_, line.height()),
                         Qt::AlignRight | Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(bar.label, Qt::ElideMiddle, label_width_));
        if (!starts_group(row)) return;

        std::size_t last = row;
        while (last + 1 < bars.rows.size() && !starts_group(last + 1)) ++last;
        if (row > 0) {
            const double y = line.top() - line.height() * group_gap / 2;
            painter.setPen(with_alpha(colors_.line, 170));
            painter.drawLine(QPointF(10, y), QPointF(line.right() - 10, y));
        }
        painter.setFont(sized_font(11, true));
        painter.setPen(colors_.text);
        const QRectF box(QPointF(10, line.top()), QPointF(10 + group_width_, row_rect(last).bottom()));
        const QRectF needed = painter.boundingRect(box, Qt::TextWordWrap, bar.group);
        const bool fits = needed.height() <= box.height() + 4 && needed.width() <= box.width();
        painter.drawText(box, Qt::AlignVCenter | Qt::TextWordWrap | Qt::TextDontClip,
                         fits ? bar.group : painter.fontMetrics().elidedText(bar.group, Qt::ElideMiddle, group_width_));
    }

    void draw_bar(QPainter& painter, std::size_t row) const {
        const BarRow& bar = bars.rows[row];
        const QRectF line = row_rect(row);
        const QRectF area = mParentPlot->axisRect()->rect();
        const std::vector<QRectF> rects = segment_rects(row);
        double end = area.left();
        painter.setFont(sized_font(10));
        for (std::size_t index = 0; index < rects.size(); ++index) {
            const Segment& segment = bar.segments[index];
            QRectF rect = bars.timeline ? rects[index] & area : rects[index];
            if (bars.timeline && rect.width() > 4) rect.adjust(0, 0, -1, 0);
            painter.fillRect(rect, segment.series.color);
            end = rect.right();
            if (rect.width() < 30 || segment.text.isEmpty()) continue;
            painter.setPen(qGray(segment.series.color.rgb()) > 110 ? Qt::black : Qt::white);
            painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip,
                             painter.fontMetrics().elidedText(segment.text, Qt::ElideRight, rect.width() - 4));
        }
        if (bar.spread_ms) {
            // From the bar's drawn end, which thin segments may have pushed out.
            const double shift = end - x_of(bar.length_ms());
            const double low = x_of(bar.spread_ms->first) + shift;
            const double high = std::min(x_of(bar.spread_ms->second) + shift, area.right() + 3 * least_segment_width);
            const double y = std::floor(line.center().y());
            painter.setPen(with_alpha(colors_.text, 210));
            painter.drawLine(QPointF(low, y), QPointF(high, y));
            for (const double x : {low, high}) painter.drawLine(QPointF(x, y - 2), QPointF(x, y + 2));
            end = std::max(end, high);
        }
        QRectF rest(QPointF(end + 6, line.top()), line.bottomRight());
        painter.setFont(sized_font(11, true));
        painter.setPen(colors_.text);
        painter.drawText(rest, Qt::AlignVCenter, bar.figure);
        if (!bar.figure.isEmpty()) rest.adjust(painter.fontMetrics().horizontalAdvance(bar.figure) + 6, 0, 0, 0);
        painter.setFont(sized_font(11));
        painter.setPen(colors_.faint);
        painter.drawText(rest, Qt::AlignVCenter, bar.remark);
    }

    const Theme& colors_;
    std::vector<double> tops_;
    std::vector<int> figure_widths_;
    std::vector<Series> series_;
    int group_width_ = 0;
    int label_width_ = 0;
};

}  // namespace

class Chart::Plot : public QCustomPlot {
public:
    Plot(const ChartData& chart, const Theme& colors, bool logarithmic) {
        setBackground(colors.panel);
        setLocale(QLocale::c());
        for (QCPAxis* axis : {xAxis, yAxis}) {
            axis->setBasePen(QPen(colors.line));
            axis->setTickPen(Qt::NoPen);
            axis->setSubTicks(false);
            axis->setTickLabelColor(colors.faint);
            axis->setTickLabelFont(sized_font(10));
            axis->grid()->setPen(QPen(with_alpha(colors.line, 110)));
            axis->grid()->setZeroLinePen(QPen(colors.line));
        }

        if (const Bars* bars = std::get_if<Bars>(&chart.content)) {
            show_bars(*bars, colors, logarithmic && !bars->timeline);
        } else {
            show_curves(std::get<std::vector<ChartCurve>>(chart.content), colors);
        }
    }

    [[nodiscard]] int height_for(int row_height) const {
        return rows ? top_margin + bottom_margin + static_cast<int>(rows->extent * row_height) : row_height * 15;
    }

    [[nodiscard]] QString details_at(QPointF point) const {
        if (rows) {
            const auto [row, segment] = rows->at(point);
            if (segment && !segment->details.isEmpty()) return segment->details;
            return row ? row->details : QString();
        }
        QStringList near;
        for (int index = 0; index < graphCount(); ++index) {
            for (const QCPGraphData& copy : *graph(index)->data()) {
                if (QLineF(graph(index)->coordsToPixels(copy.key, copy.value), point).length() > 8) continue;
                near << QString("%1, %2: %3 GB/s")
                            .arg(graph(index)->name(), bytes_text(static_cast<std::uint64_t>(copy.key)))
                            .arg(copy.value);
            }
        }
        return near.join('\n');
    }

    /// Null for curves.
    BarLayer* rows = nullptr;
    QCPRange whole_range;
    QPoint pressed_at;

protected:
    void updateLayout() override {
        if (rows) axisRect()->setMargins(rows->margins());
        QCustomPlot::updateLayout();
    }

private:
    void show_bars(const Bars& bars, const Theme& colors, bool logarithmic) {
        rows = new BarLayer(this, bars, colors);
        double longest = 1e-6;
        double shortest = 1e9;

        for (const BarRow& row : bars.rows) {
            for (const Segment& segment : row.segments) {
                longest = std::max(longest, segment.start_ms + segment.length_ms);
            }
            const double length = row.length_ms();
            if (bars.timeline || length <= 0) continue;
            // A far whisker is cut off rather than allowed to shrink every bar.
            longest = std::max({longest, length, std::min(row.spread_ms ? row.spread_ms->second : 0, length * 2)});
            shortest = std::min(shortest, length);
        }

        axisRect()->setAutoMargins(QCP::msNone);
        set_scale(xAxis, logarithmic, [](double tick) { return QString::number(tick, 'g', 6) + " ms"; });
        const double lowest = std::pow(10, std::floor(std::log10(std::min(shortest, longest) / 2)));
        whole_range = {logarithmic ? lowest : 0, longest};
        xAxis->setRange(whole_range);
        yAxis->setVisible(false);
        yAxis->grid()->setVisible(false);
        yAxis->setRangeReversed(true);
        yAxis->setRange(0, rows->extent);
        if (!bars.timeline) return;
        setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
        axisRect()->setRangeDrag(Qt::Horizontal);
        axisRect()->setRangeZoom(Qt::Horizontal);
        connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
                [this](const QCPRange& range) { xAxis->setRange(range.bounded(0, whole_range.upper)); });
    }

    void show_curves(const std::vector<ChartCurve>& curves, const Theme& colors) {
        for (const ChartCurve& curve : curves) {
            QCPGraph* line = addGraph();
            line->setName(curve.series.name);
            line->setPen(QPen(curve.series.color, 1.8, curve.dashed ? Qt::DashLine : Qt::SolidLine));
            line->setScatterStyle({QCPScatterStyle::ssDisc, curve.series.color, 5});
            for (const QPointF& point : curve.points) line->addData(point.x(), point.y());
        }
        set_scale(xAxis, true, [](double tick) { return bytes_text(static_cast<std::uint64_t>(std::llround(tick))); });
        set_scale(yAxis, false, [](double tick) { return QString::number(tick) + " GB/s"; });
        rescaleAxes();
        xAxis->setRange(xAxis->range().lower / 1.4, xAxis->range().upper * 1.4);
        yAxis->setRange(0, yAxis->range().upper * 1.08);
        legend->setVisible(true);
        legend->setBorderPen(Qt::NoPen);
        legend->setBrush(Qt::NoBrush);
        legend->setFont(sized_font(11));
        legend->setTextColor(colors.text);
        legend->setRowSpacing(-3);
        auto* side = new QCPLayoutGrid;
        plotLayout()->addElement(0, 1, side);
        plotLayout()->setColumnStretchFactor(1, 0.001);
        side->addElement(0, 0, legend);
        side->addElement(1, 0, new QCPLayoutElement(this));
        side->setRowStretchFactor(0, 0.001);
    }
};

Chart::Chart(const ChartData& chart, const Theme& colors, bool logarithmic, QWidget* parent)
    : QWidget(parent), plot_(new Plot(chart, colors, logarithmic)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_, 1);
    layout->addStretch();
    plot_->setMinimumHeight(plot_->height_for(least_row_height));
    if (plot_->rows) plot_->setMaximumHeight(plot_->height_for(most_row_height));
    plot_->installEventFilter(this);
    setAccessibleName(chart.title);
}

void Chart::mark_run(int run) {
    if (!plot_->rows || plot_->rows->marked_run == run) return;
    plot_->rows->marked_run = run;
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

QRectF Chart::bar_rect(int row) const {
    QRectF whole;
    for (const QRectF& rect : plot_->rows->segment_rects(row)) whole |= rect;
    return whole;
}

QImage Chart::to_image(int width, double pixel_ratio) {
    return plot_->toPixmap(width, plot_->height_for(best_row_height), pixel_ratio).toImage();
}

bool Chart::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Wheel) {
        // The plain wheel is left to the scroll area around the chart.
        const bool scrolls = !static_cast<QWheelEvent*>(event)->modifiers().testFlag(Qt::ControlModifier);
        if (scrolls) event->ignore();
        return scrolls;
    }
    if (!event->isSinglePointEvent()) return false;
    const auto* mouse = static_cast<QSinglePointEvent*>(event);
    const QPoint point = mouse->position().toPoint();
    if (event->type() == QEvent::MouseMove) {
        const QString details = plot_->details_at(point);
        QToolTip::showText(mouse->globalPosition().toPoint(), details.isEmpty() ? "" : plain_tooltip(details), plot_);
    } else if (event->type() == QEvent::MouseButtonPress) {
        plot_->pressed_at = point;
    } else if (event->type() == QEvent::MouseButtonDblClick && plot_->rows) {
        plot_->xAxis->setRange(plot_->whole_range);
        plot_->replot();
    } else if (event->type() == QEvent::MouseButtonRelease && plot_->rows &&
               (point - plot_->pressed_at).manhattanLength() < 4) {
        const auto [row, segment] = plot_->rows->at(point);
        const bool own_node = segment && !segment->node.empty();
        if (row && row->run >= 0) emit bar_clicked(row->run, to_qt(own_node ? segment->node : row->node));
    }
    return false;
}

std::vector<Figure> render_figures(const Result& result, int width, double pixel_ratio) {
    std::vector<Figure> figures;
    for (const ChartData& chart : charts_of(result)) {
        figures.push_back({chart.title, chart.caption, Chart(chart, light_theme()).to_image(width, pixel_ratio)});
    }
    return figures;
}

}  // namespace pixelbench
