#pragma once

#include <vector>

#include "core/result/result.hpp"

namespace pixelbench {

/// What a Result says, in a few sentences with their figures, the verdict first. It reads nothing but the Result.
/// docs/verdict.md lists the kinds and their rules.
std::vector<Finding> findings_of(const Result& result);

/// A Result that was saved without findings gets them, and one without a verdict gets that.
Result with_findings(Result result);

}  // namespace pixelbench
