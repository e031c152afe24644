#include "core/files/exif.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/png/chunks.hpp"
#include "core/files/turn.hpp"

namespace pixelbench {
namespace {

class PngDecoder : public Decoder {
public:
    explicit PngDecoder(const Input& input) : input_(input) {
        const std::vector<Chunk> chunks = chunks_of(input);
        metadata_ = png_metadata(input, chunks);
        frames_ = apng_frames(input, chunks);
    }

    [[nodiscard]] int pages() const override { return frames_ ? frames_->pages() : 1; }

    ImageFile read(int page, const ImageAllocator& allocate) override {
        ImageFile file{.metadata = metadata_};
        decode_upright(file, orientation_of(metadata_.exif), allocate, [&](const ImageAllocator& into) {
            if (page > 0) return frames_->read(page, into).image;
            const vips::VImage image = vips::VImage::pngload_source(input_.source(), load_options());
            // Deflate packs 1032 bytes into one at most, and a byte may hold eight pixels.
            check_claimed_size(image.width(), image.height(), input_.size(), 8 * 1032);
            return pixels_of(image, into);
        });
        return file;
    }

private:
    const Input& input_;
    ImageMetadata metadata_;
    std::unique_ptr<Decoder> frames_;
};

}  // namespace

std::unique_ptr<Decoder> open_png(const Input& input) {
    return std::make_unique<PngDecoder>(input);
}

}  // namespace pixelbench
