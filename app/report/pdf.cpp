#include "app/report/pdf.hpp"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QResource>
#include <QTextBlock>
#include <QTextDocument>
#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <span>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/report/outline.hpp"

namespace pixelbench::app {
namespace {

/// Lengths are in pixels of this many an inch, in which the charts' lettering comes out at 7 points.
constexpr int resolution = 110;
constexpr double footer_height = 30;
constexpr double block_gap = 14;
constexpr double card_padding = 9;
constexpr double strip_height = 7;

QString rich_text(const std::string& text) {
    return to_qt(text).toHtmlEscaped();
}

QString element(const QString& tag, const QString& style, const QString& html) {
    return QString("<%1 class='%2'>%3</%1>").arg(tag, style, html);
}

void write(QPainter& painter, const QRectF& line, Qt::Alignment side, const QString& text) {
    painter.setFont(sized_font(11));
    painter.setPen(light_theme().faint);
    painter.drawText(line, static_cast<int>(side),
                     QFontMetricsF(painter.font()).elidedText(text.simplified(), Qt::ElideRight, line.width()));
}

/// Sets blocks one below the other. A block that fits a page is not divided, nor parted from its heading.
class Typesetter {
public:
    Typesetter(QPainter& painter, QSizeF page, std::function<void()> new_page)
        : painter_(painter),
          page_(page),
          new_page_(std::move(new_page)),
          style_(QString::fromUtf8(QResource(":/report/pdf.css").uncompressedData())) {}

    /// Of the present page.
    [[nodiscard]] double height_used() const { return top_; }

    void set(const std::vector<Section>& sections) {
        for (const Section& section : sections) {
            heading_ += element("p", "section", rich_text(section.heading));
            for (const Block& block : section.blocks) std::visit(*this, block);
        }
    }

    void operator()(const Caption& caption) { heading_ += element("p", "note", rich_text(caption.text)); }

    void operator()(const Prose& prose) {
        QStringList lines;
        for (const std::string& line : prose.lines) lines << rich_text(line);
        set(element("p", "prose", lines.join("<br>")));
    }

    void operator()(const ShellLine& command) { set(element("p", "command", rich_text(command.text))); }

    /// A row for each line, so that one which wraps keeps its one number.
    void operator()(const CodeLines& code) {
        QString html = element("p", "title", rich_text(code.title)) + "<table width='100%' cellspacing='0'>";
        for (std::size_t index = 0; index < code.lines.size(); ++index) {
            html += QString("<tr><td class='number' width='40' align='right'>%1</td>%2</tr>")
                        .arg(QString::number(index + 1), element("td", "code", rich_text(code.lines[index])));
        }
        set(html + "</table>");
    }

    void operator()(const Bullets& bullets) {
        QString items;
        for (const auto& [text, remark, headline] : bullets.items) {
            items +=
                element("li", bullets.warn ? "warning" : "",
                        (headline.empty() ? "" : element("b", "", rich_text(headline)) + "<br>") + rich_text(text) +
                            (remark.empty() ? "" : "<br>" + element("span", "note", rich_text(remark))));
        }
        set(element("ul", "", items));
    }

    void operator()(const Table& table) {
        const auto row_of = [&](const QString& tag, const std::vector<std::string>& cells) {
            QString row;
            for (std::size_t column = 0; column < cells.size(); ++column) {
                const bool is_label = column == 0 && table.headings.empty();
                // In a crowded table Qt would break even a short word.
                constexpr std::size_t short_cell = 12;
                const bool stays_whole = column >= table.first_figure || cells[column].size() <= short_cell;
                row += QString("<%1 align='%2' %3>%4</%1>")
                           .arg(tag, column < table.first_figure ? "left" : "right",
                                is_label ? "width='30%'" : (stays_whole ? "class='figure'" : ""),
                                rich_text(cells[column]));
            }
            return "<tr>" + row + "</tr>";
        };
        QString html = table.title.empty() ? "" : element("p", "title", rich_text(table.title));
        html += "<table width='100%' cellspacing='0'>";
        if (!table.headings.empty()) html += "<thead>" + row_of("th", table.headings) + "</thead>";
        for (const auto& cells : table.rows) html += row_of("td", cells);
        html += "</table>";
        for (const std::string& note : table.notes) html += element("p", "note", rich_text(note));
        set(html);
    }

    void operator()(const Cards& cards) {
        constexpr double gap = 10;
        const std::size_t across = std::min<std::size_t>(cards.items.size(), 4);
        const double pitch = (page_.width() + gap) / static_cast<double>(across);
        if (!heading_.isEmpty()) set(QString());
        for (std::size_t first = 0; first < cards.items.size(); first += across) {
            const auto row = std::span(cards.items).subspan(first, std::min(across, cards.items.size() - first));
            QRectF frame(0, 0, pitch - gap, 0);
            for (const Card& card : row) {
                const double words = words_of(card, frame.width())->size().height();
                frame.setHeight(std::max(frame.height(), words + strip_height + 3 * card_padding));
            }
            make_room(frame.height());
            for (const Card& card : row) {
                draw_card(card, frame.translated(0, top_));
                frame.translate(pitch, 0);
            }
            top_ += frame.height() + block_gap;
        }
    }

    void operator()(const Figure& figure) {
        const auto above = lay_out(std::exchange(heading_, {}) + element("p", "title", figure.title.toHtmlEscaped()));
        const auto below = lay_out(element("p", "note", figure.caption.toHtmlEscaped()));
        const double words = above->size().height() + below->size().height();
        const QSizeF own = QSizeF(figure.image.size()) / figure_pixel_ratio;
        const QSizeF size = own.scaled(own.boundedTo(page_ - QSizeF(0, words)), Qt::KeepAspectRatio);
        make_room(words + size.height());
        draw(*above);
        painter_.drawImage(QRectF(QPointF(0, top_), size), figure.image);
        top_ += size.height();
        draw(*below);
        top_ += block_gap;
    }

    void operator()(const Gallery& gallery) {
        constexpr std::size_t across = 3;
        const QSizeF cell(page_.width() / across, 175);
        for (std::size_t index = 0; index < gallery.pictures.size(); ++index) {
            if (index % across == 0) {
                const auto above = lay_out(std::exchange(heading_, {}));
                make_room(above->size().height() + cell.height() + 20);
                if (!above->isEmpty()) draw(*above);
                top_ += cell.height() + 20 + block_gap;
            }
            const Figure& picture = gallery.pictures[index];
            const QRectF label(cell.width() * (index % across), top_ - block_gap - cell.height() - 20,
                               cell.width() - 12, 18);
            write(painter_, label, Qt::AlignLeft, picture.title);
            const QSizeF size = QSizeF(picture.image.size()).scaled(label.width(), cell.height(), Qt::KeepAspectRatio);
            const QRectF frame(label.bottomLeft(), size);
            painter_.drawImage(frame, picture.image);
            painter_.setPen(light_theme().line);
            painter_.drawRect(frame);
        }
    }

    void set(const QString& html) {
        const auto document = lay_out(std::exchange(heading_, {}) + html);
        make_room(document->size().height());
        if (document->size().height() <= page_.height()) {
            draw(*document);
        } else {
            // The document divides itself between lines, and repeats a table's headings.
            const double height = page_.height();
            document->setPageSize(page_);
            for (int page = 0; page < document->pageCount(); ++page) {
                if (page > 0) turn_page();
                paint(*document, QRectF(QPointF(0, page * height), page_));
            }
            const double end = document->documentLayout()->blockBoundingRect(document->lastBlock()).bottom();
            top_ = end - (document->pageCount() - 1) * height;
        }
        top_ += block_gap;
    }

private:
    [[nodiscard]] std::unique_ptr<QTextDocument> lay_out(const QString& html) const {
        auto document = std::make_unique<QTextDocument>();
        document->setUseDesignMetrics(true);
        document->setDocumentMargin(0);
        document->setIndentWidth(18);
        document->setDefaultFont(sized_font(14));
        document->setDefaultStyleSheet(style_);
        document->setHtml(html);
        document->setTextWidth(page_.width());
        return document;
    }

    [[nodiscard]] std::unique_ptr<QTextDocument> words_of(const Card& card, double width) const {
        QStringList legend;
        for (const Card::Part& part : card.parts) {
            legend << QString("<span style='color:%1'>■</span>&nbsp;%2")
                          .arg(part.color.name(), rich_text(part.text).replace(' ', "&nbsp;"));
        }
        auto document = lay_out(
            element("p", "device", rich_text(card.title)) +
            element("p", "total", rich_text(card.figure) + (card.fastest ? element("span", "brand", " FASTEST") : "")) +
            element("p", "legend", rich_text(card.note)) + element("p", "legend", legend.join("&nbsp; ")));
        document->setTextWidth(width - 2 * card_padding);
        return document;
    }

    void draw_card(const Card& card, const QRectF& frame) {
        const Theme& colors = light_theme();
        painter_.setPen(card.fastest ? QPen(colors.accent, 2) : QPen(colors.line));
        painter_.drawRoundedRect(frame.adjusted(1, 0, -1, 0), 7, 7);
        const QRectF inner = frame.adjusted(card_padding, card_padding, -card_padding, -card_padding);
        QRectF strip(inner.left(), inner.bottom() - strip_height, inner.width(), strip_height);
        painter_.fillRect(strip, colors.line);
        for (const Card::Part& part : card.parts) {
            strip.setWidth(part.share * inner.width());
            painter_.fillRect(strip, part.color);
            strip.moveLeft(strip.right());
        }
        const auto words = words_of(card, frame.width());
        painter_.save();
        painter_.translate(inner.left(), card_padding);
        paint(*words, QRectF({}, words->size()));
        painter_.restore();
    }

    void paint(const QTextDocument& document, const QRectF& part) {
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, light_theme().text);
        context.clip = part;
        painter_.save();
        painter_.translate(0, top_ - part.top());
        painter_.setClipRect(part);
        document.documentLayout()->draw(&painter_, context);
        painter_.restore();
    }

    void draw(const QTextDocument& document) {
        paint(document, QRectF({}, document.size()));
        top_ += document.size().height();
    }

    void make_room(double height) {
        if (top_ > 0 && top_ + height > page_.height()) turn_page();
    }

    void turn_page() {
        new_page_();
        top_ = 0;
    }

    QPainter& painter_;
    QSizeF page_;
    std::function<void()> new_page_;
    QString style_;
    QString heading_;
    double top_ = 0;
};

/// What would be too much for one page is set smaller.
void set_first_page(QPainter& painter, QSizeF page, const Outline& outline) {
    const auto set = [&](QPainter& on, double width) {
        Typesetter endless(on, {width, std::numeric_limits<float>::max()}, {});
        endless.set(element("p", "brand", "PIXELBENCH REPORT") + element("p", "name", rich_text(outline.title)) +
                    element("p", "lead", rich_text(outline.subtitle)));
        endless.set(outline.first_page);
        return endless.height_used();
    };
    QImage nowhere(1, 1, QImage::Format_RGB32);
    QPainter trial(&nowhere);
    const double scale = std::min(1.0, page.height() / set(trial, page.width()));
    painter.save();
    painter.scale(scale, scale);
    set(painter, page.width() / scale);
    painter.restore();
}

}  // namespace

std::string pdf_bytes(const Report& report) {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter writer(&file);
    writer.setResolution(resolution);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {16, 16, 16, 10}, QPageLayout::Millimeter});
    const Outline outline = outline_of(report, {writer.width(), writer.width(), writer.width()});
    writer.setTitle(to_qt(outline.title));
    writer.setCreator("pixelbench");
    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    const QSizeF page(writer.width(), writer.height() - footer_height);
    int page_number = 0;
    const auto new_page = [&] {
        if (page_number++ > 0) writer.newPage();
        const QRectF line(0, page.height() + footer_height / 2, page.width(), footer_height / 2);
        write(painter, line.adjusted(0, 0, -60, 0), Qt::AlignLeft, "pixelbench · " + to_qt(outline.title));
        write(painter, line, Qt::AlignRight, QString::number(page_number));
    };
    new_page();
    set_first_page(painter, page, outline);
    if (!outline.details.empty()) new_page();
    Typesetter(painter, page, new_page).set(outline.details);
    painter.end();
    return file.data().toStdString();
}

}  // namespace pixelbench::app
