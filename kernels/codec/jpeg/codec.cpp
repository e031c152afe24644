#include "kernels/codec/jpeg/codec.hpp"

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "core/files/exif.hpp"
#include "core/files/jpeg.hpp"
#include "kernels/codec/jpeg/decode.hpp"
#include "kernels/codec/jpeg/encode.hpp"
#include "kernels/codec/jpeg/packet.hpp"
#include "kernels/geometry/moves.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

/// A Coding's variant is the sampling, plus this many times the EXIF orientation.
constexpr int samplings = 4;
/// Kernels count pixels and blocks in 32 bits.
constexpr std::int64_t most_pixels = std::int64_t{1} << 30;

class Codec : public DeviceCodec {
public:
    [[nodiscard]] Packet pack(std::string_view file, const ImageAllocator& allocate) const override {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(file));
        const Header header = read_header(bytes);
        if (header.refusal != Refusal::none) return {reason_of(header.refusal)};
        if (header.layout.format().pixels() > most_pixels) return {reason_of(Refusal::too_large)};
        Packet packet;
        try {
            packet.file = jpeg_header(file);
        } catch (const Error&) {
            return {reason_of(Refusal::damaged)};
        }
        const int exif = orientation_of(packet.file.metadata.exif);
        packet.coding = {Orientation::from_exif(exif).turned(header.layout.format()),
                         static_cast<int>(header.layout.sampling) + samplings * exif};

        // In few lengths, so that files of one size share their plans.
        const std::size_t bound = packet_bound(header);
        const Format format = bytes_format(round_up(bound, std::bit_floor(bound) / 4));
        packet.file.image = allocate ? allocate(format) : Image(format);
        const Refusal refusal = write_packet(header, bytes, {packet.file.image.data(), format.bytes()}).refusal;
        return refusal == Refusal::none ? packet : Packet{reason_of(refusal)};
    }

    [[nodiscard]] std::vector<Stage> decoder(const Coding& coding) const override {
        const int exif = coding.variant / samplings;
        const Orientation orientation = Orientation::from_exif(exif);
        const Format stored = orientation.turned(coding.image);
        const Layout layout{stored.width, stored.height, static_cast<Sampling>(coding.variant % samplings)};
        std::vector<Stage> stages{{.shape = Shape::whole, .output = stored, .record = [layout](Recorder& recorder) {
                                       record_decode(recorder, layout, recorder.inputs[0].format.bytes(),
                                                     recorder.report());
                                   }}};
        if (exif != 1) stages.push_back(orient_stage(stored, orientation));
        return stages;
    }

    [[nodiscard]] std::string_view refusal_in(std::uint32_t report) const override {
        return reason_of(static_cast<Refusal>(report));
    }

    [[nodiscard]] std::vector<Stage> encoder(const Format& image, const SaveOptions& options) const override {
        if (image.type != PixelType::u8 || image.has_alpha() || std::max(image.width, image.height) > longest_side ||
            image.pixels() > most_pixels) {
            return {};
        }
        const Sampling colour = options.halves_colour() ? Sampling::ycc420 : Sampling::ycc444;
        const EncodeSettings settings{options.jpeg_quality(), image.channels == 1 ? Sampling::grey : colour};
        // Even noise stays below a byte a sample up to quality 90, and below two beyond.
        const std::size_t samples = std::size_t{64} * Layout{image.width, image.height, settings.sampling}.blocks();
        const Format stream =
            bytes_format(std::min(samples * (settings.quality > 90 ? 2 : 1), largest_encode_capacity));
        return {{.shape = Shape::whole, .output = stream, .record = [settings](Recorder& recorder) {
                     record_encode(recorder, settings, recorder.output.format.bytes(), recorder.report());
                 }}};
    }
};

}  // namespace

const DeviceCodec& codec() {
    static const Codec only;
    return only;
}

}  // namespace pixelbench::kernels::jpeg
