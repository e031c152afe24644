#pragma once

#include <string>

#include "core/result/result.hpp"

namespace pixelbench::app {

/// One page that needs no other file and runs no script. Needs a QApplication, for the charts.
std::string html_text(const Result& result);

}  // namespace pixelbench::app
