#include "app/window/editor/document.hpp"

#include <QFileInfo>

#include "app/charts/labels.hpp"
#include "core/error.hpp"
#include "core/graph/pipeline_file.hpp"
#include "core/platform/storage.hpp"

namespace pixelbench::app {
namespace {

Pipeline without_sources(Pipeline pipeline) {
    for (Node& node : pipeline.nodes) {
        if (node.op == input_operation) node.params.clear();
    }
    return pipeline;
}

/// Returns how many were dropped.
std::size_t drop_absent(NodeIds& ids, const Pipeline& pipeline) {
    NodeIds present;
    for (const Node& node : pipeline.nodes) present.insert(ids.extract(node.id));
    return std::exchange(ids, std::move(present)).size();
}

}  // namespace

/// Holds the whole state before and after, so that no kind of edit needs code of its own to be undone.
class Document::Step : public QUndoCommand {
public:
    Step(Document& document, const QString& text, State after)
        : QUndoCommand(text),
          document_(document),
          before_(document.state_),
          after_(std::move(after)),
          gesture_(document.gesture_) {}

    void undo() override { document_.restore(before_); }
    void redo() override { document_.restore(after_); }
    [[nodiscard]] int id() const override { return gesture_; }

    bool mergeWith(const QUndoCommand* later) override {
        after_ = static_cast<const Step*>(later)->after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    Document& document_;
    State before_;
    State after_;
    int gesture_;
};

Document::Document() {
    history_.setUndoLimit(1000);
}

bool Document::modified() const {
    if (!saved_) return true;
    return path_.isEmpty() ? without_sources(pipeline()) != without_sources(*saved_) : pipeline() != *saved_;
}

void Document::reset(Pipeline pipeline, const QString& title, const QString& path) {
    place_nodes(pipeline);
    history_.clear();
    saved_ = pipeline;
    state_.pipeline = std::move(pipeline);
    title_ = title;
    path_ = path;
    selection_.clear();
    emit replaced();
    emit changed();
    emit selection_changed();
}

void Document::save(const QString& path) {
    write_file(path.toStdString(), pipeline_text(pipeline()));
    saved_ = pipeline();
    path_ = path;
    title_ = QFileInfo(path).fileName();
    emit changed();
}

void Document::mark_modified() {
    saved_.reset();
    emit changed();
}

bool Document::edit(const QString& text, const std::function<void(Pipeline&)>& change) {
    State state = state_;
    try {
        change(state.pipeline);
    } catch (const Error& error) {
        emit refused(to_qt(error.what()));
        return false;
    }
    push(text, std::move(state));
    return true;
}

void Document::set_parameter(const std::string& id, const std::string& name, const Value& value) {
    edit("Change " + to_qt(name), [&](Pipeline& pipeline) {
        if (Node* node = pipeline.find(id)) node->params[name] = value;
    });
}

Document::State Document::configured(const Advice& settings) const {
    return {pipeline(), settings.device.value_or(state_.device), settings.schedule.value_or(state_.schedule),
            settings.transfer.value_or(state_.transfer)};
}

void Document::configure(const Advice& settings) {
    push(settings.device ? "Change device" : "Change settings", configured(settings));
    emit settings_chosen(settings);
}

const Node* Document::current() const {
    return selection_.size() == 1 ? pipeline().find(*selection_.begin()) : nullptr;
}

void Document::select(NodeIds ids) {
    drop_absent(ids, pipeline());
    if (ids == selection_) return;
    // The control that began a gesture may be gone before it can end it.
    end_gesture();
    selection_ = std::move(ids);
    emit selection_changed();
}

void Document::push(const QString& text, State state) {
    if (state != state_) history_.push(new Step(*this, text, std::move(state)));
}

void Document::restore(const State& state) {
    state_ = state;
    const auto gone = drop_absent(selection_, pipeline());
    emit changed();
    if (gone > 0) emit selection_changed();
}

}  // namespace pixelbench::app
