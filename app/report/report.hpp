#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/result/result.hpp"

namespace pixelbench::app {

struct ReportForm {
    /// As ".html".
    std::string_view ending;
    /// As "Web page".
    std::string_view name;
    /// Whether it holds charts, which need a QApplication.
    bool draws = false;
    std::string (*render)(const Result&) = nullptr;
};

/// In the order in which a file dialog should offer them.
const std::vector<ReportForm>& report_forms();

/// The form that the file's ending picks. Throws UsageError, listing the endings.
const ReportForm& report_form(const std::filesystem::path& path);

/// The file appears whole or not at all. Throws Error.
void write_report(const std::filesystem::path& path, const Result& result);

}  // namespace pixelbench::app
