#pragma once

#include <string>

#include "core/result/result.hpp"

namespace pixelbench::app {

/// The report without its pictures, in GitHub's Markdown, for pasting into a bug report.
std::string markdown_text(const Result& result);

}  // namespace pixelbench::app
