// JPEG XL through libvips. What that passes over is asked of libjxl.
#include <fmt/core.h>
#include <jxl/decode_cxx.h>

#include "core/files/bytes.hpp"
#include "core/files/decoder.hpp"
#include "core/files/exif.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/samples.hpp"
#include "core/files/turn.hpp"

namespace pixelbench {
namespace {

struct Header {
    JxlBasicInfo info{.orientation = JXL_ORIENT_IDENTITY};
    /// By type, those that hold EXIF and XMP.
    std::map<std::string, std::string> boxes;
};

Header header_of(std::string_view file) {
    constexpr std::size_t most_box_bytes = 1 << 20;
    Header header;
    const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
    JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_BASIC_INFO | JXL_DEC_BOX);
    JxlDecoderSetKeepOrientation(decoder.get(), JXL_TRUE);
    JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE);
    JxlDecoderSetInput(decoder.get(), reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
    JxlDecoderCloseInput(decoder.get());
    std::string* box = nullptr;
    while (true) {
        const JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
        if (status == JXL_DEC_BASIC_INFO) {
            JxlDecoderGetBasicInfo(decoder.get(), &header.info);
            continue;
        }
        if (box != nullptr) box->resize(box->size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
        box = nullptr;
        if (status != JXL_DEC_BOX) return header;
        std::string type(4, ' ');
        JxlDecoderGetBoxType(decoder.get(), type.data(), JXL_TRUE);
        if (type != "Exif" && type != "xml ") continue;
        box = &header.boxes[type].assign(most_box_bytes, '\0');
        JxlDecoderSetBoxBuffer(decoder.get(), reinterpret_cast<std::uint8_t*>(box->data()), box->size());
    }
}

class JpegXlDecoder : public Decoder {
public:
    explicit JpegXlDecoder(const Input& input) : input_(input) { require_operation("jxlload_source", "JPEG XL"); }

    ImageFile read(int /*page*/, const ImageAllocator& allocate) override {
        ImageFile file = file_of(vips::VImage::jxlload_source(input_.source(), load_options()), allocate);
        auto [info, boxes] = header_of(input_.whole());
        ImageMetadata& metadata = file.metadata;
        if (const std::string& exif = boxes["Exif"]; !exif.empty())
            metadata.exif = std::string(exif_prefix).append(part_of(exif, 4 + big_endian_at(exif, 0, 4)));
        metadata.xmp = boxes["xml "];
        metadata.resolution = resolution_of(metadata.exif);
        turn_metadata(metadata, info.orientation);
        const bool has_alpha = file.image.format().has_alpha();
        if (has_alpha && info.alpha_premultiplied == JXL_TRUE) straighten_alpha(file.image);
        if (info.have_animation == JXL_TRUE)
            file.notes.emplace_back("it is an animation, of which only one frame is read");
        if (const std::uint32_t others = info.num_extra_channels - (has_alpha ? 1 : 0); others > 0)
            file.notes.push_back(fmt::format("its channels beyond colour and alpha are not read ({})", others));
        return file;
    }

private:
    const Input& input_;
};

}  // namespace

std::unique_ptr<Decoder> open_jpeg_xl(const Input& input) {
    return std::make_unique<JpegXlDecoder>(input);
}

}  // namespace pixelbench
