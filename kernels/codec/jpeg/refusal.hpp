#pragma once

#include <cstdint>
#include <string_view>

namespace pixelbench::kernels::jpeg {

/// Why the CPU must decode a file. Where kernels find several reasons they report the last one in this list.
enum class Refusal : std::uint32_t {
    none,
    not_jpeg,
    progressive,
    arithmetic_coding,
    lossless_or_hierarchical,
    twelve_bit,
    cmyk,
    other_colour_space,
    other_sampling,
    several_scans,
    too_large,
    /// Coefficients on which libjpeg-turbo's C and SIMD code may disagree.
    out_of_range,
    damaged,
    did_not_converge,
    /// The buffer holds no finished packet of the recorded layout and capacity.
    wrong_packet,
};

/// A word or three, by which to count files.
std::string_view reason_of(Refusal refusal);

}  // namespace pixelbench::kernels::jpeg
