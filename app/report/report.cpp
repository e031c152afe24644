#include "app/report/report.hpp"

#include <fmt/format.h>

#include "app/report/csv.hpp"
#include "app/report/html.hpp"
#include "app/report/markdown.hpp"
#include "app/report/overview.hpp"
#include "app/report/pdf.hpp"
#include "app/report/trace.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/judge/findings.hpp"
#include "core/platform/storage.hpp"
#include "core/result/result_file.hpp"
#include "core/text.hpp"

namespace pixelbench::app {
namespace {

constexpr const char* words_key = "report";

std::string result_with_words(const Report& report) {
    std::string text = result_text(report.results.front());
    if (words_of(report).empty()) return text;
    Json document = parse_json(text);
    for (const auto& [name, words] : words_of(report)) document[words_key][name] = words;
    return json_text(document);
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
    if (!text.empty() && std::ranges::count(texts, text) == 0) texts.push_back(text);
}

}  // namespace

const std::vector<ReportForm>& report_forms() {
    static const std::vector<ReportForm> forms{
        {.ending = ".html", .name = "Web page", .draws = true, .render = html_text},
        {.ending = ".pdf", .name = "PDF", .draws = true, .render = pdf_bytes},
        {.ending = ".md", .name = "Markdown", .render = markdown_text},
        {.ending = ".csv", .name = "Table", .render = csv_text},
        {.ending = ".json", .name = "Result", .holds_several = false, .render = result_with_words},
        {.ending = ".trace.json", .name = "Perfetto trace", .render = trace_text},
    };
    return forms;
}

const ReportForm& report_form(const std::filesystem::path& path, std::size_t results) {
    const std::string name = lower_case(path.filename().string());
    const ReportForm* longest = nullptr;
    const auto suits = [&](const ReportForm& form) { return form.holds_several || results <= 1; };
    std::vector<std::string_view> endings;
    for (const ReportForm& form : report_forms()) {
        if (suits(form)) endings.push_back(form.ending);
        if (!name.ends_with(form.ending)) continue;
        if (longest == nullptr || form.ending.size() > longest->ending.size()) longest = &form;
    }
    if (longest == nullptr) {
        throw UsageError(fmt::format("cannot write '{}': its ending picks the report's form, and must be one of: {}",
                                     path.string(), fmt::join(endings, ", ")));
    }
    if (suits(*longest)) return *longest;
    throw UsageError(
        fmt::format("cannot write '{}': a {} file holds one Result, not {}. Save each by itself, or all as {}",
                    path.string(), longest->ending, results, fmt::join(endings, ", ")));
}

void write_report(const std::filesystem::path& path, const Report& report) {
    if (report.results.empty()) throw UsageError(fmt::format("cannot write '{}': there is no Result", path.string()));
    write_file(path, report_form(path, report.results.size()).render(report));
}

Report parse_report(std::string_view json, const std::string& origin) {
    Report report{.results = {parse_result(json, origin)}};
    const Json document = parse_json(json);
    const Json* words = find_member(document, words_key);
    if (words == nullptr) return report;
    if (!words->is_object()) throw Error(fmt::format("{}: {} must be an object", origin, words_key));
    for (const auto& [name, field] : report_words) {
        const Json* text = find_member(*words, name);
        if (text == nullptr) continue;
        if (!text->is_string()) throw Error(fmt::format("{}: {}.{} must be text", origin, words_key, name));
        report.*field = text->get<std::string>();
    }
    return report;
}

Report read_report(const std::vector<std::string>& files) {
    Report all;
    std::vector<std::string> authors;
    std::vector<std::string> notes;
    for (const std::string& file : files) {
        Report one = parse_report(read_file(file, max_result_bytes), file);
        if (!one.title.empty()) all.title = one.title;
        add_once(authors, one.author);
        add_once(notes, one.notes);
        all.results.push_back(with_findings(std::move(one.results.front())));
    }
    all.author = fmt::to_string(fmt::join(authors, ", "));
    all.notes = fmt::to_string(fmt::join(notes, "\n"));
    return all;
}

}  // namespace pixelbench::app
