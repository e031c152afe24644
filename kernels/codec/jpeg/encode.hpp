#pragma once

#include <cstddef>
#include <cstdint>

#include "core/device/recorder.hpp"
#include "kernels/codec/jpeg/layout.hpp"

namespace pixelbench::kernels::jpeg {

struct EncodeSettings {
    /// From 1 to 100, as jpeg_set_quality takes it for a baseline file.
    int quality = 90;
    /// Grey for an image of one channel; 4:4:4 or 4:2:0 for one of three.
    Sampling sampling = Sampling::ycc420;

    bool operator==(const EncodeSettings&) const = default;
};

/// What the encoder leaves in its status buffer.
struct EncodeStatus {
    /// 0 if the stream is longer than the capacity; the output is then untouched.
    std::uint32_t bytes = 0;
};

/// A stream's length must fit a signed 32-bit number; more capacity than this is not used.
inline constexpr std::size_t largest_encode_capacity = (std::size_t{1} << 31U) - 1;

/// A capacity that no image of this layout exceeds. Photos need a few percent of it.
std::size_t stream_bound(const Layout& layout);

/// Records launches that compress the first input, a u8 image, into the output's buffer: the bytes between the scan's
/// header and the end marker, as libjpeg-turbo writes them with its default tables and its accurate integer DCT.
void record_encode(Recorder& recorder, const EncodeSettings& settings, std::size_t capacity, const Buffer* status);

}  // namespace pixelbench::kernels::jpeg
