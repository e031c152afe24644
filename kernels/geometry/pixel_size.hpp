#pragma once

#include <cstddef>
#include <type_traits>

#include "core/image/format.hpp"

namespace pixelbench::kernels {

/// Calls `function` with the bytes of a pixel as a std::integral_constant, so that copies of one become plain moves.
template <class Function>
void for_pixel_size(const Format& format, Function function) {
    const auto among = [&]<std::ptrdiff_t... Sizes>() {
        ((format.pixel_bytes() == Sizes ? function(std::integral_constant<std::ptrdiff_t, Sizes>()) : void()), ...);
    };
    among.template operator()<1, 2, 3, 4, 6, 8, 12, 16>();
}

}  // namespace pixelbench::kernels
