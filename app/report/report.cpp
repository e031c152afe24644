#include "app/report/report.hpp"

#include <fmt/format.h>

#include "app/report/csv.hpp"
#include "app/report/html.hpp"
#include "app/report/markdown.hpp"
#include "app/report/pdf.hpp"
#include "app/report/trace.hpp"
#include "core/error.hpp"
#include "core/platform/storage.hpp"
#include "core/result/result_file.hpp"
#include "core/text.hpp"

namespace pixelbench::app {

const std::vector<ReportForm>& report_forms() {
    static const std::vector<ReportForm> forms{
        {.ending = ".html", .name = "Web page", .draws = true, .render = html_text},
        {.ending = ".pdf", .name = "PDF", .draws = true, .render = pdf_bytes},
        {.ending = ".md", .name = "Markdown", .render = markdown_text},
        {.ending = ".csv", .name = "Table", .render = csv_text},
        {.ending = ".json", .name = "Result", .render = result_text},
        {.ending = ".trace.json", .name = "Perfetto trace", .render = trace_text},
    };
    return forms;
}

const ReportForm& report_form(const std::filesystem::path& path) {
    const std::string name = lower_case(path.filename().string());
    const ReportForm* longest = nullptr;
    std::vector<std::string_view> endings;
    for (const ReportForm& form : report_forms()) {
        endings.push_back(form.ending);
        if (!name.ends_with(form.ending)) continue;
        if (longest == nullptr || form.ending.size() > longest->ending.size()) longest = &form;
    }
    if (longest != nullptr) return *longest;
    throw UsageError(fmt::format("cannot write '{}': its ending picks the report's form, and must be one of: {}",
                                 path.string(), fmt::join(endings, ", ")));
}

void write_report(const std::filesystem::path& path, const Result& result) {
    write_file(path, report_form(path).render(result));
}

}  // namespace pixelbench::app
