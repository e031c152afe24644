#include "app/window/batch_form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>

#include "app/charts/labels.hpp"
#include "app/library/sources.hpp"
#include "app/window/device_shares.hpp"
#include "app/window/editor/workbench.hpp"
#include "app/window/style/widgets.hpp"
#include "core/files/video/video_file.hpp"
#include "core/graph/across_pages.hpp"

namespace pixelbench::app {
namespace {

bool works_across_pages(Workbench& workbench, const std::string& input_node) {
    try {
        check(workbench.document().pipeline(), workbench.catalogue());
        return !AcrossPages(workbench.document().pipeline(), workbench.catalogue(), input_node).empty();
    } catch (const UsageError&) {
        return false;
    }
}

QSet<QString> paths_of_inputs(const QDir& folder) {
    QSet<QString> paths;
    for (const QString& name : folder.entryList(QDir::Files)) {
        if (library::has_image_ending(name.toStdString()) || library::has_video_ending(name.toStdString()))
            paths << folder.filePath(name);
    }
    return paths;
}

bool holds_only_subfolders(const QString& path) {
    return !QDir(path).isEmpty(QDir::Dirs | QDir::NoDotAndDotDot) && paths_of_inputs(path).isEmpty();
}

/// The filmstrip's files, or else the first input's. All the files of a folder become that folder, which has
/// subfolders.
QStringList inputs_in_use(const Pipeline& pipeline, const QStringList& filmstrip) {
    if (filmstrip.isEmpty()) {
        const std::vector<std::string> ids = pipeline.ids_of(input_operation);
        const std::string source = ids.empty() ? "" : source_of(*pipeline.find(ids.front()));
        const bool is_file = !source.empty() && !library::is_noise(source) && !library::is_sample(source);
        return is_file ? QStringList{to_qt(source)} : QStringList();
    }
    const QDir folder = QFileInfo(filmstrip.front()).dir();
    return paths_of_inputs(folder) == QSet<QString>(filmstrip.begin(), filmstrip.end()) ? QStringList{folder.path()}
                                                                                        : filmstrip;
}

}  // namespace

BatchForm::BatchForm(Workbench& workbench) : workbench_(&workbench) {
    const QSettings settings;
    form_ = new QFormLayout(this);
    form_->setContentsMargins({});
    form_->setHorizontalSpacing(18);
    form_->addRow("Inputs", input_list());
    QLabel* hint = text_label("Images, videos and folders may also be dropped here.", "caption");
    hint->setWordWrap(false);
    hint->setFixedHeight(hint->sizeHint().height());
    form_->addRow("", hint);
    recursive_ = new QCheckBox("Include s&ubfolders, mirrored in the output folder");
    recursive_->setChecked(settings.value("batch/recursive").toBool());
    form_->addRow("", recursive_);
    node_ = narrow_combo("Input node", 16);
    form_->addRow("They go to", node_);

    folder_ = new QLineEdit(settings.value("batch/folder").toString());
    folder_->setAccessibleName("Output folder");
    folder_->setPlaceholderText("Needed to start; it is made if it is missing");
    connect(folder_, &QLineEdit::textChanged, this, &BatchForm::follow);
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(folder_, 1);
    row->addWidget(button("C&hoose…", [this] {
        const QString chosen = QFileDialog::getExistingDirectory(this, "Choose the output folder", folder_->text());
        if (!chosen.isEmpty()) folder_->setText(chosen);
    }));
    form_->addRow("Output folder", row);

    format_ = narrow_combo("Output format", 16);
    Choices endings{{"as each input", ""}};
    for (const std::string& ending : library::image_endings()) endings.emplaceBack(to_qt(ending), to_qt(ending));
    for (const std::string& ending : writable_video_endings())
        endings.emplaceBack(to_qt(ending) + " (video)", to_qt(ending));
    format_->setToolTip("Unless one is chosen, a video gives a .png for each frame, or one " +
                        to_qt(writable_video_endings().front()));
    connect(format_, &QComboBox::activated, this, &BatchForm::follow);
    set_choices(format_, endings, settings.value("batch/format", ""));
    form_->addRow("Format", format_);
    table_ = new QLineEdit(settings.value("batch/table", "measurements.csv").toString());
    table_->setAccessibleName("Table file");
    table_->setToolTip("One .csv or .json file in the output folder, with the rows of all inputs");
    form_->addRow("Table", table_);
    form_->addRow("Pages", page_fields());
    devices_ = new DeviceShares;
    form_->addRow("Share among", devices_);
    skip_ = new QCheckBox("S&kip files whose outputs exist");
    // Overwriting is chosen anew each time.
    skip_->setChecked(true);
    form_->addRow("", skip_);
    connect(&workbench.document(), &Document::changed, this, &BatchForm::follow);
    connect(&workbench, &Workbench::devices_changed, this, &BatchForm::follow);
    follow();
}

void BatchForm::add_inputs_in_use(const QStringList& filmstrip) {
    add_inputs(inputs_in_use(workbench_->document().pipeline(), filmstrip));
}

void BatchForm::add_inputs(const QStringList& paths) {
    const bool adds_folder = std::ranges::any_of(paths, [](const QString& path) { return QFileInfo(path).isDir(); });
    // The image on the canvas mostly stood for the folder's.
    if (adds_folder && inputs() == inputs_in_use(workbench_->document().pipeline(), {})) inputs_->clear();
    QStringList all = inputs() + paths;
    all.removeDuplicates();
    inputs_->clear();
    inputs_->addItems(all);
    if (std::ranges::any_of(paths, holds_only_subfolders)) recursive_->setChecked(true);
    if (!all.isEmpty()) folder_->setFocus();
    follow();
}

bool BatchForm::is_complete() const {
    return inputs_->count() > 0 && !folder_->text().isEmpty();
}

Batch BatchForm::batch() const {
    const std::string input_node = node_->currentData().toString().toStdString();
    Batch batch{workbench_->document().pipeline(), workbench_->document().configuration(), input_node};
    batch.configuration.auto_transfer = batch.configuration.device == auto_device;
    check(batch.pipeline, workbench_->catalogue());
    for (const Node& node : batch.pipeline.nodes) {
        if (!workbench_->untrusted_code(node).empty())
            throw NodeError(node.id, "its code is not allowed yet; read it, and allow it in the Node panel");
        if (node.op != input_operation || node.id == input_node) continue;
        if (source_of(node).empty()) throw NodeError(node.id, "it has no image");
        batch.fixed_sources[node.id] = source_of(node);
    }
    batch.devices = devices_->chosen();
    if (!batch.devices.empty()) batch.configuration.auto_transfer = false;
    return batch;
}

library::BatchFiles BatchForm::files_for(const Pipeline& pipeline) const {
    QString folder = folder_->text();
    if (folder == "~" || folder.startsWith("~/")) folder.replace(0, 1, QDir::homePath());
    library::BatchFiles files{.format = format_->currentData().toString().toStdString(),
                              .recursive = recursive_->isChecked(),
                              .skip_existing = skip_->isChecked(),
                              .stacks = stacks_->isChecked()};
    if (!pages_->text().trimmed().isEmpty()) files.pages = library::parse_pages(pages_->text().toStdString());
    for (const QString& path : inputs()) files.inputs.push_back(path.toStdString());
    files.cargoes = library::cargoes_of(pipeline, workbench_->catalogue());
    library::send_to_folder(files, folder.toStdString(), table_->text().trimmed().toStdString());
    return files;
}

void BatchForm::remember() const {
    QSettings settings;
    settings.setValue("batch/folder", folder_->text());
    settings.setValue("batch/format", format_->currentData());
    settings.setValue("batch/table", table_->text());
    settings.setValue("batch/recursive", recursive_->isChecked());
}

QPushButton* BatchForm::button(const QString& text, const std::function<void()>& work) {
    auto* made = new QPushButton(text);
    made->setAutoDefault(false);
    connect(made, &QPushButton::clicked, this, work);
    return made;
}

QLayout* BatchForm::input_list() {
    inputs_ = new QListWidget;
    inputs_->setAccessibleName("Inputs");
    inputs_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    inputs_->setUniformItemSizes(true);
    inputs_->setTextElideMode(Qt::ElideLeft);
    inputs_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* buttons = new QVBoxLayout;
    buttons->addWidget(button("Add &files…", [this] { add_inputs(QFileDialog::getOpenFileNames(this, "Add files")); }));
    buttons->addWidget(button("Add a fol&der…", [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, "Add a folder");
        if (!folder.isEmpty()) add_inputs({folder});
    }));
    buttons->addWidget(button("&Remove", [this] {
        qDeleteAll(inputs_->selectedItems());
        follow();
    }));
    buttons->addStretch();
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(inputs_, 1);
    row->addLayout(buttons);
    return row;
}

QLayout* BatchForm::page_fields() {
    pages_ = new QLineEdit;
    pages_->setAccessibleName("Pages");
    pages_->setToolTip("Of videos, stacks and animations, counted from 0: all, 3 or 0-9");
    if (workbench_->preview().pages > 1 && !workbench_->preview().seconds) pages_->setText("all");
    stacks_ = new QCheckBox("One s&tack or video for each input");
    stacks_->setToolTip("As .tif, .npy or a video, rather than a file for each page");
    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    row->addWidget(pages_, 1);
    row->addWidget(stacks_);
    return row;
}

QStringList BatchForm::inputs() const {
    QStringList paths;
    for (int row = 0; row < inputs_->count(); ++row) paths << inputs_->item(row)->text();
    return paths;
}

void BatchForm::follow() {
    Choices nodes;
    for (const std::string& id : workbench_->document().pipeline().ids_of(input_operation)) {
        nodes.emplaceBack(to_qt(id), to_qt(id));
    }
    set_choices(node_, nodes, node_->currentData());
    form_->setRowVisible(node_, nodes.size() > 1);
    const library::Cargoes cargoes = library::cargoes_of(workbench_->document().pipeline(), workbench_->catalogue());
    const auto tables = std::ranges::count(cargoes, Cargo::table, &library::Cargoes::value_type::second);
    form_->setRowVisible(table_, tables > 0);
    form_->setRowVisible(format_, tables < std::ssize(cargoes));
    stacks_->setVisible(tables < std::ssize(cargoes));
    devices_->offer(workbench_->machine().devices, workbench_->document().device());
    form_->setRowVisible(devices_, workbench_->machine().devices.size() > 1);
    stacks_->setEnabled(!is_video_ending(format_->currentData().toString().toStdString()));
    pages_->setPlaceholderText(works_across_pages(*workbench_, node_->currentData().toString().toStdString())
                                   ? "all; or 3, 0-9"
                                   : "all of a video, else the first; or all, 3, 0-9");
    emit changed();
}

}  // namespace pixelbench::app
