#pragma once

#include <cstddef>

#include "core/device/recorder.hpp"
#include "kernels/codec/jpeg/layout.hpp"
#include "kernels/codec/jpeg/refusal.hpp"

namespace pixelbench::kernels::jpeg {

/// What the decoder leaves in its status buffer.
struct DecodeStatus {
    /// With none the pixels are libjpeg-turbo's; otherwise they are anything.
    Refusal refusal = Refusal::none;
};

/// Records launches that decode any packet of this layout and at most this many bytes, from the buffer of the first
/// input into the output, which has `layout.format()`. They leave the packet as it is.
void record_decode(Recorder& recorder, const Layout& layout, std::size_t packet_capacity, const Buffer* status);

}  // namespace pixelbench::kernels::jpeg
