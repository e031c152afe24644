#include "app/window/file_commands.hpp"

#include <QBuffer>
#include <QCollator>
#include <QCryptographicHash>
#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <algorithm>

#include "app/charts/labels.hpp"
#include "app/library/presets.hpp"
#include "app/library/sources.hpp"
#include "app/report/report.hpp"
#include "app/report/run_apart.hpp"
#include "app/window/editor/measurements.hpp"
#include "core/files/video/video_file.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/platform/storage.hpp"
#include "core/result/result_file.hpp"

namespace pixelbench::app {
namespace {

using Severity = Workbench::Severity;

constexpr int most_recent_files = 10;

QStringList image_patterns(const std::vector<std::string>& endings) {
    QStringList patterns;
    for (const std::string& ending : endings) patterns << "*" + to_qt(ending);
    return patterns;
}

QString input_patterns() {
    return (image_patterns(readable_endings()) + image_patterns(video_endings())).join(' ');
}

/// Its images and videos in the order of a file manager, where shot10 follows shot9.
QStringList images_in(const QString& folder) {
    QStringList files;
    for (const QFileInfo& file : QDir(folder).entryInfoList(input_patterns().split(' '), QDir::Files))
        files << file.absoluteFilePath();
    QCollator order(QLocale::English);
    order.setNumericMode(true);
    std::ranges::sort(files, order);
    return files;
}

void remember(const QString& path) {
    if (path.startsWith(':') || library::is_noise(path.toStdString())) return;
    QSettings settings;
    QStringList recent = settings.value("recent").toStringList();
    recent.removeAll(path);
    recent.prepend(path);
    settings.setValue("recent", recent.mid(0, most_recent_files));
}

QString last_folder() {
    const QStringList recent = QSettings().value("recent").toStringList();
    return recent.isEmpty() ? QDir::currentPath() : QFileInfo(recent.front()).path();
}

/// Both end in .json. What is not a Result, damaged files included, is for the pipeline's reader to judge.
std::variant<Pipeline, Report> read_document(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || std::cmp_greater(file.size(), max_result_bytes))
        return read_pipeline(path.toStdString());
    const QByteArray text = file.readAll();
    if (holds_result(text.toStdString())) return parse_report(text.toStdString(), path.toStdString());
    Pipeline pipeline = parse_pipeline(text.toStdString(), path.toStdString());
    library::anchor_sources(pipeline, std::filesystem::absolute(path.toStdString()).parent_path());
    return pipeline;
}

/// Also refuses what the canvas could not show.
std::variant<Pipeline, Report> read_placed(const QString& path) {
    std::variant<Pipeline, Report> read = read_document(path);
    try {
        place_nodes(read.index() == 0 ? std::get<Pipeline>(read) : std::get<Report>(read).results.front().pipeline);
    } catch (const UsageError& error) {
        throw UsageError(path.toStdString() + ": " + error.what());
    }
    return read;
}

/// By a process of its own, since charts are widgets, which only a program's main thread may draw.
void draw_report(const QString& path, const Report& report) {
    const QTemporaryDir folder;
    const auto refuse = [&](const QString& cause) {
        throw Error((path + " was not exported: " + cause).toStdString());
    };
    if (!folder.isValid()) refuse("no folder could be made in " + QDir::tempPath() + ": " + folder.errorString());
    QStringList words{"report"};
    for (const Result& result : report.results) {
        words << folder.filePath(QString::number(words.size()) + ".json");
        write_report(words.back().toStdString(), Report{report.title, report.author, report.notes, {result}});
    }
    if (const std::optional<std::string> complaint = run_program(words << "-o" << path)) refuse(to_qt(*complaint));
}

}  // namespace

FileCommands::FileCommands(Workbench& workbench, QWidget& window)
    : workbench_(workbench), document_(workbench.document()), window_(window) {}

bool FileCommands::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        workbench_.tell(Severity::error, to_qt(error.what()));
        return false;
    }
}

void FileCommands::open(const QStringList& paths, const ImageTarget& target) {
    QStringList documents;
    QStringList images;
    for (const QString& given : paths) {
        const QFileInfo file(given);
        const QString path = library::is_noise(given.toStdString()) ? given : file.absoluteFilePath();
        if (file.isDir()) {
            const QStringList found = images_in(path);
            if (found.isEmpty())
                workbench_.tell(Severity::error, path +
                                                     ": this folder holds no images or videos. For its subfolders, add "
                                                     "it in File > Run on many files.");
            images << found;
        } else {
            (path.endsWith(".json", Qt::CaseInsensitive) ? documents : images) << path;
        }
        if (paths.size() == 1 && file.exists()) remember(path);
    }
    documents.isEmpty() ? open_images(images, target) : open_document(documents.front(), images);
    for (const QString& path : documents.mid(1)) list_result(path);
}

void FileCommands::open_images(const QStringList& files, const ImageTarget& target) {
    if (files.size() == 1) workbench_.use_image(files.front().toStdString(), target);
    if (files.size() > 1) emit several_images(files, target);
}

void FileCommands::open_document(const QString& path, const QStringList& images) {
    const QString name = QFileInfo(path).fileName();
    workbench_.worker().submit("Opening " + name, [this, path, name, images](const Progress&) {
        return [this, path, name, images, read = read_placed(path)] {
            const Report* report = std::get_if<Report>(&read);
            const bool keeps_pipeline = report && report->results.front().pipeline.nodes.empty();
            if (!keeps_pipeline && !may_discard()) return;
            if (report) {
                workbench_.measurements().restore(workbench_.list_result(report->results.front(), name));
                emit words_opened(to_qt(report->title), to_qt(report->notes));
            } else {
                workbench_.open_pipeline(std::get<Pipeline>(read), name, path);
            }
            open_images(images, {});
        };
    });
}

void FileCommands::list_result(const QString& path, const std::function<void(int)>& listed) {
    const QString name = QFileInfo(path).fileName();
    workbench_.worker().submit("Opening " + name, [this, path, name, listed](const Progress&) {
        std::variant<Pipeline, Report> read = read_placed(path);
        if (read.index() == 0)
            throw UsageError(path.toStdString() +
                             " was not opened: only a Result can join what is on the canvas, and it holds a pipeline");
        return [this, name, listed, report = std::get<Report>(std::move(read))] {
            const int number = workbench_.list_result(report.results.front(), name);
            if (listed) listed(number);
        };
    });
}

bool FileCommands::open_contents(const QMimeData& contents, const ImageTarget& target) {
    QStringList paths;
    for (const QUrl& url : contents.urls()) {
        if (url.isLocalFile()) paths << url.toLocalFile();
    }
    if (!paths.isEmpty()) {
        open(paths, target);
    } else if (contents.hasImage()) {
        paste_image(qvariant_cast<QImage>(contents.imageData()), target);
    } else if (contents.hasUrls()) {
        workbench_.tell(Severity::error,
                        contents.urls().front().toString() + " is no file on this machine; save it first");
    } else {
        return false;
    }
    return true;
}

void FileCommands::paste_image(const QImage& image, const ImageTarget& target) {
    // As a file, it can be named by a saved pipeline and outlives a kill.
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/pasted");
    workbench_.worker().submit("Pasting", [this, image, target, folder](const Progress&) {
        QByteArray png;
        QBuffer buffer(&png);
        // For PNG, a high quality means little compression, and so little waiting.
        if (!image.save(&buffer, "png", 80)) throw Error("the clipboard's image cannot be read");
        const QString name = QCryptographicHash::hash(png, QCryptographicHash::Sha1).toHex().left(10);
        const std::string path = folder.filePath("pasted-" + name + ".png").toStdString();
        folder.mkpath(".");
        write_file(path, png.toStdString());
        return [this, path, target] { workbench_.use_image(path, target); };
    });
}

void FileCommands::ask_and_open() {
    open(QFileDialog::getOpenFileNames(&window_, "Open", last_folder(),
                                       "Images, videos, pipelines and results (" + input_patterns() +
                                           " *.json);;Pipelines and results (*.json);;All files (*)"));
}

void FileCommands::ask_for_image(const ImageTarget& target) {
    open(QFileDialog::getOpenFileNames(&window_, "Choose an image or a video", last_folder(),
                                       "Images and videos (" + input_patterns() + ");;All files (*)"),
         target);
}

void FileCommands::open_preset(const std::string& name) {
    if (may_discard()) attempt([&] { workbench_.open_pipeline(library::load_preset(name), to_qt(name)); });
}

void FileCommands::new_pipeline() {
    if (!may_discard()) return;
    const Node input{.id = "in", .op = std::string(input_operation)};
    const Node output{.id = "out", .op = std::string(output_operation), .inputs = {"in"}};
    workbench_.open_pipeline({{input, output}}, "Untitled");
}

bool FileCommands::save() {
    return document_.path().isEmpty() ? save_as() : save_to(document_.path());
}

bool FileCommands::save_as() {
    // Not under an opened Result's own name, which it would overwrite.
    const QString stem = QFileInfo(document_.title()).completeBaseName();
    const QString name = document_.title().endsWith(".json") ? stem + "-pipeline" : stem;
    const QString path =
        ask_save_path("Save the pipeline", document_.path().isEmpty() ? name : document_.path(), {"Pipeline (*.json)"});
    return !path.isEmpty() && save_to(path);
}

bool FileCommands::save_to(const QString& path) {
    return attempt([&] {
        document_.save(path);
        remember(path);
        workbench_.tell(Severity::note, "Saved " + path);
    });
}

bool FileCommands::may_discard() {
    if (!document_.modified()) return true;
    QMessageBox question(QMessageBox::Question, "Unsaved changes", {},
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.setTextFormat(Qt::PlainText);
    question.setText("Save the changes to " + document_.title() + "?");
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::save_viewed_image() {
    workbench_.play(false);
    if (workbench_.preview().image.empty()) {
        const QString node = to_qt(workbench_.preview().viewed);
        workbench_.tell(Severity::error,
                        (node.isEmpty() ? "The viewer" : "Node '" + node + "'") + " has no image to save.");
        return;
    }
    QStringList filters;
    for (const QString& pattern : image_patterns(library::image_endings()))
        filters << pattern.mid(2).toUpper() + " (" + pattern + ")";
    filters.move(filters.indexOf("PNG (*.png)"), 0);
    const QString path = ask_save_path("Save the image", to_qt(workbench_.preview().viewed).replace('/', '_'), filters);
    if (!path.isEmpty()) workbench_.save_viewed(path);
}

void FileCommands::save_table() {
    workbench_.play(false);
    const QString name = to_qt(workbench_.preview().table.node).replace('/', '_');
    const QString path = ask_save_path("Save the table", name, {"CSV (*.csv)", "JSON (*.json)"});
    if (!path.isEmpty()) workbench_.save_viewed(path);
}

void FileCommands::export_report(const Report& report) {
    QStringList filters;
    for (const ReportForm& form : report_forms()) {
        if (form.holds_several || report.results.size() == 1)
            filters << to_qt(form.name) + " (*" + to_qt(form.ending) + ")";
    }
    const QString path = ask_save_path("Export the report", "report", filters);
    if (path.isEmpty()) return;
    workbench_.worker().submit("Exporting " + QFileInfo(path).fileName(), [this, path, report](const Progress&) {
        const bool draws = report_form(path.toStdString(), report.results.size()).draws;
        draws ? draw_report(path, report) : write_report(path.toStdString(), report);
        return [this, path] { workbench_.tell(Severity::note, "Exported " + path); };
    });
}

void FileCommands::ask_for_result(const QString& title, const std::function<void(int)>& listed) {
    const QString path =
        QFileDialog::getOpenFileName(&window_, title, last_folder(), "Results (*.json);;All files (*)");
    if (!path.isEmpty()) list_result(path, listed);
}

QString FileCommands::ask_save_path(const QString& title, const QString& name, const QStringList& filters) {
    QFileDialog dialog(&window_, title, last_folder());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto take_ending = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    connect(&dialog, &QFileDialog::filterSelected, this, take_ending);
    take_ending(filters.front());
    dialog.selectFile(name);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

void FileCommands::list_recent(QMenu& menu) {
    menu.clear();
    for (const QString& path : QSettings().value("recent").toStringList()) {
        menu.addAction(QString(path).replace('&', "&&"), this, [this, path] { open({path}); });
    }
    if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

}  // namespace pixelbench::app
