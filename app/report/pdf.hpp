#pragma once

#include <string>

#include "core/result/result.hpp"

namespace pixelbench::app {

/// The report on numbered A4 pages. Needs a QApplication (offscreen will do) and its thread.
std::string pdf_bytes(const Result& result);

}  // namespace pixelbench::app
