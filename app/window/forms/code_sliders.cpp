#include "app/window/forms/code_sliders.hpp"

#include <QFormLayout>
#include <QVBoxLayout>

#include "app/charts/labels.hpp"
#include "app/window/forms/parameter_editor.hpp"
#include "core/error.hpp"
#include "core/graph/code.hpp"
#include "core/text.hpp"

namespace pixelbench::app {

class CodeSliders::Page : public QWidget {
public:
    Page(Document& document, const std::string& id, std::vector<Parameter> parameters)
        : parameters_(std::move(parameters)) {
        auto* form = new QFormLayout(this);
        form->setContentsMargins({});
        form->setVerticalSpacing(4);
        for (const Parameter& parameter : parameters_) {
            ParameterEditor* editor = editors_.emplace_back(make_editor(parameter));
            form->addRow(to_qt(parameter.name), editor);
            connect(editor, &ParameterEditor::edited, &document,
                    [&document, id, name = parameter.name](const Value& value) {
                        document.set_parameter(id, name, value);
                    });
            connect(editor, &ParameterEditor::drag_started, &document, &Document::begin_gesture);
            connect(editor, &ParameterEditor::drag_ended, &document, &Document::end_gesture);
        }
    }

    /// The editors refer to the parameters, and so must go first.
    ~Page() override { qDeleteAll(editors_); }

    void show_values(const Values& values) {
        for (std::size_t index = 0; index < parameters_.size(); ++index) {
            const Parameter& parameter = parameters_[index];
            const auto given = values.find(parameter.name);
            const std::optional<double> number =
                given == values.end() ? std::nullopt : parse_number(to_text(given->second));
            editors_[index]->show_value(number ? *number : *parameter.default_value, PixelType::f32);
        }
    }

private:
    std::vector<Parameter> parameters_;
    std::vector<ParameterEditor*> editors_;
};

CodeSliders::CodeSliders(Document& document) : document_(document) {
    (new QVBoxLayout(this))->setContentsMargins({});
}

void CodeSliders::show_node(const Node& node, const std::string& code) {
    const auto given = node.params.find(code);
    const std::string text = given == node.params.end() ? "" : to_text(given->second);
    if (std::exchange(text_, text) != text) {
        try {
            auto* page = new Page(document_, node.id, read_code(text).parameters);
            if (Page* old = std::exchange(page_, page)) {
                old->hide();
                old->deleteLater();
            }
            layout()->addWidget(page);
        } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): the node shows the fault; the old sliders stay.
        }
    }
    if (page_) page_->show_values(node.params);
}

}  // namespace pixelbench::app
