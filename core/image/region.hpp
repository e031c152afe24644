#pragma once

#include <algorithm>

#include "core/image/format.hpp"

namespace pixelbench {

/// Rows or columns, from `begin` to before `end`.
struct Range {
    int begin = 0;
    int end = 0;

    [[nodiscard]] int count() const { return end - begin; }
    /// The least range that holds both.
    [[nodiscard]] Range joined(Range other) const {
        if (count() <= 0 || other.count() <= 0) return count() > 0 ? *this : other;
        return {std::min(begin, other.begin), std::max(end, other.end)};
    }

    /// What both hold.
    [[nodiscard]] Range within(Range other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
    bool operator==(const Range&) const = default;
};

/// A rectangle of an image.
struct Region {
    Range rows;
    Range columns;

    static Region whole(const Format& format) { return {{0, format.height}, {0, format.width}}; }
    static Region strip(const Format& format, Range rows) { return {rows, {0, format.width}}; }

    [[nodiscard]] bool empty() const { return rows.count() <= 0 || columns.count() <= 0; }
    [[nodiscard]] Region joined(const Region& other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        return {rows.joined(other.rows), columns.joined(other.columns)};
    }

    [[nodiscard]] Region within(const Region& other) const {
        return {rows.within(other.rows), columns.within(other.columns)};
    }
    bool operator==(const Region&) const = default;
};

}  // namespace pixelbench
