#include "app/window/batch_dialog.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDropEvent>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QMimeData>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>

#include "app/charts/labels.hpp"
#include "app/charts/theme.hpp"
#include "app/report/batch_table.hpp"
#include "app/window/batch_form.hpp"
#include "app/window/editor/workbench.hpp"
#include "app/window/style/widgets.hpp"
#include "core/log.hpp"

namespace pixelbench::app {
namespace {

constexpr int bar_steps = 1000;

QWidget* figures_of(const Table& table) {
    auto* figures = new QWidget;
    auto* grid = new QGridLayout(figures);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(24);
    const auto add_row = [&](int row, const std::vector<std::string>& cells, const char* role) {
        for (int column = 0; column < std::ssize(cells); ++column) {
            QLabel* label = text_label(to_qt(cells[column]), role);
            label->setWordWrap(false);
            grid->addWidget(label, row, column, column == 0 ? Qt::AlignLeft : Qt::AlignRight);
        }
    };
    add_row(0, table.headings, "faint");
    for (const std::vector<std::string>& row : table.rows) add_row(grid->rowCount(), row, nullptr);
    for (const std::string& note : table.notes) {
        grid->addWidget(text_label(to_qt(note), "caption"), grid->rowCount(), 0, 1, -1);
    }
    grid->setColumnStretch(grid->columnCount(), 1);
    return figures;
}

class BatchDialog : public QDialog {
public:
    BatchDialog(QWidget* parent, Workbench& workbench, const QStringList& filmstrip)
        : QDialog(parent), workbench_(&workbench), form_(new BatchForm(workbench)) {
        setObjectName("batch");
        setWindowTitle("Run on many files");
        setAttribute(Qt::WA_DeleteOnClose);
        setAcceptDrops(true);
        layout_ = new QVBoxLayout(this);
        layout_->setSpacing(10);
        layout_->addWidget(form_, 1);
        add_outcome();
        add_buttons();
        connect(form_, &BatchForm::changed, this, &BatchDialog::follow);
        connect(&workbench.worker(), &Worker::jobs_changed, this, &BatchDialog::show_progress);
        form_->add_inputs_in_use(filmstrip);
        resize(680, 400);
    }

    /// It first cancels a running batch, so that the summary is not lost, but does not hold up a program that quits.
    void reject() override {
        workbench_->worker().cancel(job_);
        if (job_ == 0 || !parentWidget()->isVisible()) QDialog::reject();
    }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override { accept_files(*event); }

    void dropEvent(QDropEvent* event) override {
        if (!accept_files(*event) || job_ != 0) return;
        QStringList paths;
        for (const QUrl& url : event->mimeData()->urls()) {
            if (url.isLocalFile()) paths << url.toLocalFile();
        }
        form_->add_inputs(paths);
    }

private:
    void add_outcome() {
        bar_ = new QProgressBar;
        bar_->setRange(0, bar_steps);
        bar_->setTextVisible(false);
        bar_->setFixedHeight(6);
        status_ = text_label();
        status_->setAccessibleName("Batch status");
        figures_ = new QWidget;
        messages_ = new QListWidget;
        messages_->setAccessibleName("Failed files and notes");
        messages_->setWordWrap(true);
        messages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        for (QWidget* widget : std::initializer_list<QWidget*>{bar_, status_, figures_, messages_}) {
            layout_->addWidget(widget, widget == messages_ ? 1 : 0);
            widget->hide();
        }
    }

    void add_buttons() {
        auto* buttons = new QDialogButtonBox;
        close_ = buttons->addButton("Close", QDialogButtonBox::RejectRole);
        start_ = buttons->addButton("Start", QDialogButtonBox::AcceptRole);
        start_->setDefault(true);
        connect(buttons, &QDialogButtonBox::accepted, this, &BatchDialog::start);
        connect(buttons, &QDialogButtonBox::rejected, this, &BatchDialog::reject);
        layout_->addWidget(buttons);
    }

    void follow() {
        form_->setEnabled(job_ == 0);
        start_->setEnabled(job_ == 0 && form_->is_complete());
        close_->setText(job_ == 0 ? "Close" : "Cancel");
        bar_->setVisible(job_ != 0);
    }

    void say(const QString& text, const char* role) {
        set_role(status_, role);
        status_->setText(text);
        status_->show();
    }

    void show_progress() {
        const std::list<Worker::Job>& jobs = workbench_->worker().jobs();
        const auto job = std::ranges::find(jobs, job_, &Worker::Job::number);
        if (job == jobs.end() || concluded_) return;
        bar_->setValue(static_cast<int>(job->fraction * bar_steps));
        if (job->stop.stop_requested()) return say("Cancelling", "faint");
        say(job->activity.isEmpty() ? "Starting" : job->activity, "faint");
    }

    void add_message(const std::string& text, bool failure) {
        write_log(failure ? LogLevel::error : LogLevel::warning, text);
        auto* item = new QListWidgetItem(to_qt(text));
        item->setForeground(failure ? theme().error : theme().warning);
        // Failures stand above the notes, of which every file may have one.
        messages_->insertItem(failure ? failures_++ : messages_->count(), item);
        messages_->show();
    }

    void conclude(const QString& text, const char* role) {
        concluded_ = true;
        say(text, role);
    }

    void show_summary(const BatchSummary& summary) {
        const Table table = batch_table(summary);
        write_log(LogLevel::info, table.title);
        conclude(to_qt(table.title), "title");
        QWidget* old = std::exchange(figures_, figures_of(table));
        delete layout_->replaceWidget(old, figures_);
        delete old;
        figures_->show();
    }

    void start() {
        messages_->clear();
        messages_->hide();
        figures_->hide();
        failures_ = 0;
        concluded_ = false;
        form_->remember();
        try {
            const Batch batch = form_->batch();
            submit(batch, form_->files_for(batch.pipeline));
        } catch (const Error& error) {
            conclude(to_qt(error.what()), "error");
        }
        follow();
        show_progress();
    }

    void submit(const Batch& unlisted, const library::BatchFiles& files) {
        // Posted rather than returned, since a cancelled batch has a summary too.
        const auto post = [&worker = workbench_->worker(), dialog = QPointer(this)](const auto& show) {
            worker.post([dialog, show] {
                if (dialog) show(*dialog);
            });
        };
        const auto work = [=](Engine& engine, const Progress& progress) {
            BatchTools tools = library::standard_batch_tools();
            tools.on_note = [&](const std::string& note) {
                post([note](BatchDialog& dialog) { dialog.add_message(note, false); });
            };
            tools.on_failure = [&](const BatchFailure& failure) {
                post([failure](BatchDialog& dialog) { dialog.add_message(failure.message, true); });
            };
            try {
                Batch batch = unlisted;
                std::ranges::for_each(library::list_batch(batch, files), tools.on_note);
                const BatchSummary summary = run_batch(engine, batch, tools, progress);
                post([summary](BatchDialog& dialog) { dialog.show_summary(summary); });
            } catch (const std::exception& error) {
                post([text = to_qt(error.what())](BatchDialog& dialog) { dialog.conclude(text, "error"); });
            }
            return nullptr;
        };
        job_ = workbench_->submit("Batch", work, [dialog = QPointer(this)] {
            if (!dialog) return;
            dialog->job_ = 0;
            if (!dialog->concluded_) dialog->conclude("Cancelled before it began", "title");
            dialog->follow();
        });
    }

    Workbench* workbench_;
    BatchForm* form_;
    QVBoxLayout* layout_ = nullptr;
    QProgressBar* bar_ = nullptr;
    QLabel* status_ = nullptr;
    QWidget* figures_ = nullptr;
    QListWidget* messages_ = nullptr;
    QPushButton* start_ = nullptr;
    QPushButton* close_ = nullptr;
    /// The worker's number for the running batch; 0 if there is none.
    int job_ = 0;
    int failures_ = 0;
    bool concluded_ = false;
};

}  // namespace

void show_batch_dialog(QWidget* parent, Workbench& workbench, const QStringList& filmstrip) {
    QDialog* open = parent->findChild<QDialog*>("batch");
    if (open == nullptr || !open->isVisible()) open = new BatchDialog(parent, workbench, filmstrip);
    open->show();
    open->raise();
    open->activateWindow();
}

}  // namespace pixelbench::app
