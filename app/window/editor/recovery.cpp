#include "app/window/editor/recovery.hpp"

#include <fmt/format.h>

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

#include "core/error.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/log.hpp"
#include "core/platform/storage.hpp"

namespace pixelbench::app {

Recovery::Recovery(Document& document, const QString& folder)
    : document_(document),
      file_(QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(file_ + ".lock") {
    QDir().mkpath(folder);
    lock_.tryLock();
    writer_.setMaxThreadCount(1);
    delay_.setSingleShot(true);
    delay_.setInterval(300);
    connect(&delay_, &QTimer::timeout, this, &Recovery::write_copy);
    connect(&document, &Document::changed, this, [this] {
        if (!delay_.isActive()) delay_.start();
    });
}

Recovery::~Recovery() {
    writer_.waitForDone();
    QFile::remove(file_);
}

bool Recovery::recover() {
    for (const QFileInfo& left : QFileInfo(file_).dir().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        QLockFile lock(left.filePath() + ".lock");
        // Only a dead owner makes a lock stale, not its age.
        lock.setStaleLockTime(0);
        if (!lock.tryLock()) continue;
        // Under this window's name it outlives another kill, and a damaged one is met only once.
        QFile::remove(file_);
        if (!QFile::rename(left.filePath(), file_)) continue;
        const QJsonObject copy =
            QJsonDocument::fromJson(QByteArray::fromStdString(read_file(file_.toStdString(), 1 << 30))).object();
        document_.reset(parse_pipeline(copy["pipeline"].toString().toStdString(), "the recovered work"),
                        copy["title"].toString(), copy["path"].toString());
        document_.mark_modified();
        return true;
    }
    return false;
}

void Recovery::write_copy() {
    if (!document_.modified()) {
        writer_.start([file = file_] { QFile::remove(file); });
        return;
    }
    writer_.start([file = file_, pipeline = document_.pipeline(), title = document_.title(), path = document_.path()] {
        try {
            const QJsonObject copy{
                {"title", title}, {"path", path}, {"pipeline", QString::fromStdString(pipeline_text(pipeline))}};
            write_file(file.toStdString(), QJsonDocument(copy).toJson().toStdString());
        } catch (const std::exception& error) {
            write_log(LogLevel::warning, fmt::format("Unsaved work cannot be kept for recovery: {}", error.what()));
        }
    });
}

}  // namespace pixelbench::app
