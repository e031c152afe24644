#include <QFontDatabase>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QVBoxLayout>
#include <array>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/window/forms/parameter_editor.hpp"

namespace pixelbench::app {
namespace {

constexpr int gutter_width = 30;

class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        // Comments, keywords and numbers, in this order of groups.
        static const QRegularExpression tokens(
            R"((//.*|/\*.*?\*/)|\b(if|else|for|while|do|return|break|continue|const|void|bool|)"
            R"((?:u?int|float|u?char|u?short)[234]?)\b|(\b\d[\w.]*))");
        const std::array colors{theme().faint, theme().accent, theme().warning};
        for (const QRegularExpressionMatch& match : tokens.globalMatch(line)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors[match.lastCapturedIndex() - 1]);
        }
    }
};

/// With line numbers, since compilers speak in them, and indentation that carries on.
class CodeField : public QPlainTextEdit {
public:
    explicit CodeField(QAbstractButton& apply)
        : apply_(apply), gutter_(new QWidget(this)), colors_(new Highlighter(document())) {
        setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        setLineWrapMode(NoWrap);
        setTabChangesFocus(true);
        setMinimumHeight(150);
        setViewportMargins(gutter_width, 0, 0, 0);
        gutter_->installEventFilter(this);
        connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        QPlainTextEdit::resizeEvent(event);
        gutter_->setGeometry(viewport()->x() - gutter_width, viewport()->y(), gutter_width, viewport()->height());
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (watched != gutter_ || event->type() != QEvent::Paint) return QPlainTextEdit::eventFilter(watched, event);
        QPainter painter(gutter_);
        painter.setFont(font());
        painter.setPen(theme().faint);
        for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
            const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
            if (line.top() > height()) break;
            painter.drawText(QRectF(0, line.top(), gutter_width - 4, line.height()), Qt::AlignRight,
                             QString::number(block.blockNumber() + 1));
        }
        return true;
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
            QPlainTextEdit::keyPressEvent(event);
        } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
            apply_.click();
        } else {
            static const QRegularExpression indentation(R"(^\s*)");
            const QString line = textCursor().block().text().left(textCursor().positionInBlock());
            insertPlainText("\n" + indentation.match(line).captured() + (line.endsWith('{') ? "    " : ""));
        }
    }

    void focusOutEvent(QFocusEvent* event) override {
        QPlainTextEdit::focusOutEvent(event);
        // Selecting another node ends this editor, and what was typed must not end with it.
        if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason) apply_.click();
    }

    void changeEvent(QEvent* event) override {
        QPlainTextEdit::changeEvent(event);
        if (event->type() == QEvent::PaletteChange && isVisible()) colors_->rehighlight();
    }

private:
    QAbstractButton& apply_;
    QWidget* gutter_;
    Highlighter* colors_;
};

/// Half-written code is not run: it takes effect when it is applied or left.
class CodeEditor : public ParameterEditor {
public:
    explicit CodeEditor(const Parameter& parameter) {
        auto* apply = new QPushButton("Apply (Ctrl+Enter)");
        field_ = new CodeField(*apply);
        field_->setAccessibleName(to_qt(parameter.name));
        apply->setEnabled(false);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addWidget(field_);
        layout->addWidget(apply, 0, Qt::AlignRight);
        connect(field_, &QPlainTextEdit::modificationChanged, apply, &QWidget::setEnabled);
        connect(apply, &QPushButton::clicked, this, [this] {
            field_->document()->setModified(false);
            emit edited(field_->toPlainText().toStdString());
        });
    }

    void show_value(const Value& value, PixelType /*type*/) override {
        const QString code = to_qt(to_text(value));
        if (!field_->document()->isModified() && code != field_->toPlainText()) field_->setPlainText(code);
    }

private:
    CodeField* field_;
};

}  // namespace

ParameterEditor* make_code_editor(const Parameter& parameter) {
    return new CodeEditor(parameter);
}

}  // namespace pixelbench::app
