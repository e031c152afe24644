#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace pixelbench {

/// The enumerator at the position of `name` in `names`. Throws UsageError, listing the names; `what` is their kind.
template <class Enum, std::size_t Count>
Enum parse_name(std::string_view name, const std::array<std::string_view, Count>& names, std::string_view what) {
    std::string known;
    for (std::size_t i = 0; i < Count; ++i) {
        if (names[i] == name) return static_cast<Enum>(i);
        known += (i == 0 ? "" : ", ") + std::string(names[i]);
    }
    throw UsageError("unknown " + std::string(what) + " '" + std::string(name) + "'; use one of " + known);
}

}  // namespace pixelbench
