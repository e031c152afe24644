#include "app/window/panels/log_panel.hpp"

#include <spdlog/sinks/dist_sink.h>
#include <spdlog/spdlog.h>

#include <QFontDatabase>
#include <mutex>

namespace pixelbench::app {
namespace {

/// A logger's own list of sinks must not change while threads log; this one's may.
spdlog::sinks::dist_sink_mt& panel_sinks() {
    static const auto sinks = [] {
        auto made = std::make_shared<spdlog::sinks::dist_sink_mt>();
        spdlog::default_logger()->sinks().push_back(made);
        return made;
    }();
    return *sinks;
}

}  // namespace

class LogPanel::Sink : public spdlog::sinks::base_sink<std::mutex> {
public:
    explicit Sink(LogPanel& panel) : panel_(panel) { set_pattern("%H:%M:%S %-7l %v"); }

protected:
    void sink_it_(const spdlog::details::log_msg& message) override {
        spdlog::memory_buf_t line;
        formatter_->format(message, line);
        const QString text = QString::fromUtf8(line.data(), static_cast<qsizetype>(line.size())).trimmed();
        QMetaObject::invokeMethod(
            &panel_, [&panel = panel_, text] { panel.appendPlainText(text); }, Qt::QueuedConnection);
    }

    void flush_() override {}

private:
    LogPanel& panel_;
};

LogPanel::LogPanel() : sink_(std::make_shared<Sink>(*this)) {
    setAccessibleName("Log");
    setProperty("role", "panel");
    setReadOnly(true);
    setAcceptDrops(false);
    setMaximumBlockCount(5000);
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    panel_sinks().add_sink(sink_);
}

LogPanel::~LogPanel() {
    panel_sinks().remove_sink(sink_);
}

}  // namespace pixelbench::app
