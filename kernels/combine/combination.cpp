#include "kernels/combine/combination.hpp"

#include <array>
#include "kernels/combine/combination.cl.hpp"

namespace pixelbench::kernels {

Stage combination_stage(const Format& format, Combination combination) {
    constexpr std::array finishes{Finish::saturate, Finish::saturate, Finish::round,
                                  Finish::nothing,  Finish::nothing,  Finish::nothing};
    const auto index = static_cast<std::size_t>(combination);
    return {.output = format,
            .finish = finishes.at(index),
            .arithmetic = (combination == Combination::multiply ? 2.0 : 1.0) * format.color_channels(),
            .body = combine_combination_body,
            .variant = static_cast<int>(combination)};
}

}  // namespace pixelbench::kernels
