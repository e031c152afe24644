#pragma once

#include <QPlainTextEdit>
#include <memory>

namespace pixelbench::app {

/// What spdlog is told while it exists, from any thread. Make the first one before other threads log.
class LogPanel : public QPlainTextEdit {
public:
    LogPanel();
    ~LogPanel() override;

private:
    class Sink;
    std::shared_ptr<Sink> sink_;
};

}  // namespace pixelbench::app
