#pragma once

#include <QObject>
#include <QUndoStack>
#include <functional>
#include <string>

#include "app/window/editor/graph_edits.hpp"
#include "core/result/result.hpp"

namespace pixelbench::app {

/// The pipeline being edited, with its history and selection. Every node in it has a position and an id of its own.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    [[nodiscard]] const Pipeline& pipeline() const { return state_.pipeline; }
    /// For the nodes that name none.
    [[nodiscard]] const std::string& device() const { return state_.device; }
    /// That device, with the schedule and transfer mode that a batch takes and the canvas shows.
    [[nodiscard]] Configuration configuration() const { return {state_.device, state_.schedule, state_.transfer}; }
    /// Empty until it is saved.
    [[nodiscard]] const QString& path() const { return path_; }
    /// The name of its file, preset or Result.
    [[nodiscard]] const QString& title() const { return title_; }
    /// Trying other images on a pipeline that has no file is no work to be saved.
    [[nodiscard]] bool modified() const;
    [[nodiscard]] QUndoStack& history() { return history_; }

    /// Starts afresh. Throws UsageError, changing nothing, if the pipeline's ids do not tell its nodes apart.
    void reset(Pipeline pipeline, const QString& title, const QString& path = {});
    /// Throws Error.
    void save(const QString& path);
    /// For work that was recovered, and is in no file.
    void mark_modified();

    /// One step to undo. If `change` throws an Error, nothing changes and `refused` is emitted. Returns whether not.
    bool edit(const QString& text, const std::function<void(Pipeline&)>& change);
    void set_parameter(const std::string& id, const std::string& name, const Value& value);
    void configure(const Advice& settings);
    /// Whether that would change nothing.
    [[nodiscard]] bool is_configured(const Advice& settings) const { return configured(settings) == state_; }
    /// The edits between these two, such as those of one slider drag, are undone together.
    void begin_gesture() { gesture_ = ++gestures_; }
    void end_gesture() { gesture_ = -1; }

    [[nodiscard]] const NodeIds& selection() const { return selection_; }
    /// The selected node, if there is just one.
    [[nodiscard]] const Node* current() const;
    void select(NodeIds ids);

signals:
    void changed();
    /// Emitted before `changed` when another pipeline takes this one's place.
    void replaced();
    /// Follows `changed` when `configure` has been called.
    void settings_chosen(const pixelbench::Advice& settings);
    void selection_changed();
    void refused(const QString& reason);

private:
    struct State {
        Pipeline pipeline;
        std::string device = host_device;
        Schedule schedule = Schedule::fused;
        Transfer transfer = Transfer::pinned;

        bool operator==(const State&) const = default;
    };
    class Step;

    [[nodiscard]] State configured(const Advice& settings) const;
    void push(const QString& text, State state);
    void restore(const State& state);

    State state_;
    std::optional<Pipeline> saved_ = Pipeline();
    QString path_;
    QString title_;
    NodeIds selection_;
    QUndoStack history_;
    int gesture_ = -1;
    int gestures_ = 0;
};

}  // namespace pixelbench::app
