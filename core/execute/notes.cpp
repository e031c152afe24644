#include "core/execute/notes.hpp"

#include <fmt/core.h>

namespace pixelbench {
namespace {

constexpr std::size_t named_outputs = 5;

std::string more(std::size_t count, std::string_view noun) {
    return fmt::format("{} more {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::optional<std::string> NoteFolder::add(const Note& note) {
    if (note.is_of_output && ++outputs_[note.text] > named_outputs) return std::nullopt;
    if (!note.page) return fmt::format("{}: {}", note.file, note.text);
    if (++pages_[{note.file, note.text}] > 1) return std::nullopt;
    return fmt::format("{}, page {}: {}", note.file, *note.page, note.text);
}

std::vector<std::string> NoteFolder::held_back() const {
    std::vector<std::string> lines;
    for (const auto& [note, count] : pages_) {
        if (count > 1) lines.push_back(fmt::format("{}, {}: {}", note.first, more(count - 1, "page"), note.second));
    }
    for (const auto& [text, count] : outputs_) {
        if (count > named_outputs) lines.push_back(fmt::format("{}: {}", more(count - named_outputs, "output"), text));
    }
    return lines;
}

}  // namespace pixelbench
