// A libFuzzer target for all that the host does with a JPEG file before a device decodes it. tests/fuzz/run builds it.
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "kernels/codec/jpeg/packet.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace jpeg = pixelbench::kernels::jpeg;
    const std::span<const std::byte> file = std::as_bytes(std::span(data, size));
    const jpeg::Header header = jpeg::read_header(file);
    if (header.refusal != jpeg::Refusal::none) return 0;
    std::vector<std::byte> packet(jpeg::packet_bound(header));
    if (jpeg::write_packet(header, file, packet).bytes > packet.size()) std::abort();
    return 0;
}
