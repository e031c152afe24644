#include "app/report/markdown.hpp"

#include <fmt/format.h>

#include <QRegularExpression>

#include "app/charts/labels.hpp"
#include "app/report/outline.hpp"
#include "app/text/plain_text.hpp"

namespace pixelbench::app {
namespace {

/// Nothing in it becomes markup, a link, a mention, or the start of a list.
std::string markdown_text(const std::string& text) {
    static const QRegularExpression active(
        R"(([\\`*\[\]|~#$@]|(?<![[:alnum:]])_|_(?![[:alnum:]])|:(?=//|[[:alpha:]_+-]+:)|(?<=www)\.|^[-+=](?=.)))",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression numbered(R"(^(\d+)([.)])(?= |$))");
    QString shown = to_qt(printable(text)).trimmed().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    return shown.replace(active, R"(\\1)").replace(numbered, R"(\1\\2)").toStdString();
}

std::string fenced(std::string_view language, const std::string& text) {
    std::string fence = "```";
    while (text.find(fence) != std::string::npos) fence += '`';
    return fmt::format("{0}{1}\n{2}\n{0}\n", fence, language, text);
}

struct Writer {
    std::string operator()(const Caption& caption) const { return markdown_text(caption.text) + '\n'; }

    std::string operator()(const Prose& prose) const {
        std::vector<std::string> lines(prose.lines.size());
        // A lone dash or equals sign would make a heading of the line before.
        std::ranges::transform(prose.lines, lines.begin(), [](const std::string& line) {
            return (line == "-" || line == "=" || line == "+" ? "\\" : "") + markdown_text(line);
        });
        return fmt::format("{}\n", fmt::join(lines, "  \n"));
    }

    std::string operator()(const Cards& cards) const {
        Table table{.headings = {"device", "fastest run", "one item alone", "median"}, .first_figure = 3};
        for (const Card& card : cards.items) {
            std::vector<std::string> parts(card.parts.size());
            std::ranges::transform(card.parts, parts.begin(), &Card::Part::text);
            table.rows.push_back({card.title, card.note, fmt::to_string(fmt::join(parts, ", ")), card.figure});
        }
        return (*this)(table);
    }

    std::string operator()(const Bullets& bullets) const {
        std::string text;
        for (const auto& [words, remark, headline] : bullets.items) {
            text += "- " + (headline.empty() ? "" : "**" + markdown_text(headline) + "** ") +
                    markdown_text(remark.empty() ? words : fmt::format("{} ({})", words, remark)) + '\n';
        }
        return text;
    }

    std::string operator()(const Table& table) const {
        const std::size_t columns = table.rows.front().size();
        const auto row_of = [&](std::vector<std::string> cells) {
            cells.resize(columns);
            for (std::string& cell : cells) cell = markdown_text(cell);
            return fmt::format("| {} |\n", fmt::join(cells, " | "));
        };
        std::string text = table.title.empty() ? "" : fmt::format("### {}\n\n", markdown_text(table.title));
        text += row_of(table.headings) + '|';
        for (std::size_t column = 0; column < columns; ++column) text += column < table.first_figure ? "---|" : "--:|";
        text += '\n';
        for (const auto& cells : table.rows) text += row_of(cells);
        for (const std::string& note : table.notes) text += '\n' + markdown_text(note) + '\n';
        return text;
    }

    std::string operator()(const ShellLine& command) const { return fenced("sh", command.text); }

    std::string operator()(const CodeLines& code) const {
        return fmt::format("### {}\n\n{}", markdown_text(code.title),
                           fenced("c", fmt::to_string(fmt::join(code.lines, "\n"))));
    }

    std::string operator()(const Figure& /*figure*/) const { return {}; }
    std::string operator()(const Gallery& /*gallery*/) const { return {}; }
};

std::string markdown_of(const std::vector<Section>& sections) {
    std::string text;
    for (const Section& section : sections) {
        text += fmt::format("\n## {}\n", markdown_text(section.heading));
        for (const Block& block : section.blocks) text += '\n' + std::visit(Writer(), block);
    }
    return text;
}

}  // namespace

std::string markdown_text(const Report& report) {
    const Outline outline = outline_of(report, {});
    return fmt::format("# {}\n\n{}\n{}\n---\n{}", markdown_text(outline.title), markdown_text(outline.subtitle),
                       markdown_of(outline.first_page), markdown_of(outline.details));
}

}  // namespace pixelbench::app
