#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <list>
#include <stop_token>

#include "core/progress.hpp"

namespace pixelbench::app {

/// One background thread that does jobs in order, and reports to the thread that made it.
class Worker : public QObject {
    Q_OBJECT

public:
    /// Runs on the owner's thread, unless the job was cancelled.
    using Continuation = std::function<void()>;
    using Work = std::function<Continuation(const Progress&)>;

    struct Job {
        int number = 0;
        QString title;
        std::stop_source stop;
        double fraction = 0;
        QString activity;
    };

    Worker();
    ~Worker() override;

    /// Returns the job's number. An exception from `work` or its continuation becomes `failed`.
    /// `ended` runs on the owner's thread however the job ends.
    int submit(const QString& title, Work work, Continuation ended = {});
    void cancel(int number);
    void cancel_running();
    void cancel_all();
    /// For work to hand something to the owner's thread before it ends.
    void post(Continuation continuation);

    /// The running job first.
    [[nodiscard]] const std::list<Job>& jobs() const { return jobs_; }

signals:
    void jobs_changed();
    void failed(const QString& message);

private:
    Continuation perform(const Work& work, int number, const std::stop_token& stop);

    std::list<Job> jobs_;
    int submitted_ = 0;
    QThreadPool thread_;
};

}  // namespace pixelbench::app
