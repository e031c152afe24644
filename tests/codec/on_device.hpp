#pragma once

#include <optional>

#include "core/device/device.hpp"
#include "kernels/codec/jpeg/decode.hpp"
#include "kernels/codec/jpeg/encode.hpp"
#include "tests/codec/pictures.hpp"

/// Runs the codec's launches without the engine. Every buffer starts out holding junk and is followed by guard bytes;
/// a change to those throws Error.
namespace pixelbench::kernels::jpeg {

class GuardedRecorder;

struct Decoded {
    Refusal refusal = Refusal::none;
    Pixels pixels;
};

/// Records once, for any number of packets.
class DeviceDecoder {
public:
    DeviceDecoder(Device& device, const Layout& layout, std::size_t capacity);
    ~DeviceDecoder();

    /// Uploads as much of the packet as fits.
    Decoded decode(const Bytes& packet);

private:
    std::unique_ptr<GuardedRecorder> recorder_;
};

/// Empty if the host refuses the file.
Bytes packet_of(const Bytes& file);

/// From the file's bytes on, with no more capacity than its packet needs.
Decoded decode_on(Device& device, const Bytes& file);

/// Nothing if the capacity is too small.
std::optional<Bytes> encode_on(Device& device, const Pixels& pixels, const EncodeSettings& settings,
                               std::size_t capacity);

/// Compiles every kernel of the codec, and returns the number of launches.
std::size_t compile_on(Device& device);

}  // namespace pixelbench::kernels::jpeg
