#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pixelbench {

/// What the user should know of one file of a batch.
struct Note {
    std::string file;
    std::string text;
    bool is_of_output = false;
    std::optional<int> page;
};

/// Keeps a batch from saying one thing a thousand times. Every input is named; what recurs among the pages of one, or
/// among the outputs, is counted instead.
class NoteFolder {
public:
    /// The line to show now, if any.
    std::optional<std::string> add(const Note& note);
    /// A line for each note that was held back.
    [[nodiscard]] std::vector<std::string> held_back() const;

private:
    /// By text, and by file and text.
    std::map<std::string, std::size_t> outputs_;
    std::map<std::pair<std::string, std::string>, std::size_t> pages_;
};

}  // namespace pixelbench
