#pragma once

#include <QWidget>
#include <string>

#include "app/window/editor/document.hpp"

namespace pixelbench::app {

/// The parameters that a node's code declares. They come and go with the code, while its editor keeps the cursor.
class CodeSliders : public QWidget {
public:
    explicit CodeSliders(Document& document);

    /// `code` is the name of the parameter that holds the code.
    void show_node(const Node& node, const std::string& code);

private:
    class Page;

    Document& document_;
    std::string text_;
    Page* page_ = nullptr;
};

}  // namespace pixelbench::app
