#pragma once

#include <cstddef>
#include <span>

#include "kernels/codec/jpeg/header.hpp"

namespace pixelbench::kernels::jpeg {

struct Packed {
    Refusal refusal = Refusal::none;
    /// What to upload.
    std::size_t bytes = 0;
};

/// The most that write_packet needs for a header that was not refused.
std::size_t packet_bound(const Header& header);

/// Writes all that the decoder's kernels read of `file`, which `header` was read from, on any thread.
/// Throws Error if `packet` is shorter than packet_bound.
Packed write_packet(const Header& header, std::span<const std::byte> file, std::span<std::byte> packet);

}  // namespace pixelbench::kernels::jpeg
