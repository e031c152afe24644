// From a batch of files to one of their pages.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/execute/batch.hpp"

namespace pixelbench::library {

/// Counted from 0, with both ends.
struct PageRange {
    int first = 0;
    /// Absent for each file's last.
    std::optional<int> last;
};

/// "all", "3" or "2-5". Throws UsageError.
PageRange parse_pages(const std::string& text);

/// Replaces each item by one for each page in the range. For the output nodes `whole`, the pages share the item's file,
/// as a stack; for the others the page's number is added to its name. An input that cannot be opened, or lacks a page,
/// stays one item, which fails. Throws UsageError if several pages would go to a format that holds one.
void split_into_pages(Batch& batch, const PageRange& range, const std::set<std::string>& whole);

}  // namespace pixelbench::library
