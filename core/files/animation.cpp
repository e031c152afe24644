// GIF and WebP, whose frames libvips gives as one tall image.
#include "core/files/decoder.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"

namespace pixelbench {
namespace {

using vips::VImage;
using Loader = VImage (*)(vips::VSource, vips::VOption*);

class Frames : public SerialDecoder {
public:
    Frames(const Input& input, Loader load) : input_(input), load_(load) {}

private:
    ImageFile next(int page) override {
        if (page == 0) all_ = load_(input_.source(), load_options()->set("n", -1));
        const int height = vips_image_get_page_height(all_.get_image());
        return file_of(all_.crop(0, page * height, all_.width(), height), {});
    }

    const Input& input_;
    Loader load_;
    VImage all_;
};

class AnimationDecoder : public Decoder {
public:
    AnimationDecoder(const Input& input, Loader load) : input_(input), load_(load), frames_(input, load) {
        const VImage header = load(input.source(), load_options());
        pages_ = vips_image_get_n_pages(header.get_image());
        // A GIF's code of 12 bits stands for 4096 pixels at most. A WebP of one colour takes a few bytes at any size.
        if (load == VImage::gifload_source) check_claimed_size(header.width(), header.height(), input.size(), 4096);
    }

    [[nodiscard]] int pages() const override { return pages_; }

    ImageFile read(int page, const ImageAllocator& allocate) override {
        return page == 0 ? file_of(load_(input_.source(), load_options()), allocate) : frames_.read(page, allocate);
    }

private:
    const Input& input_;
    Loader load_;
    int pages_ = 1;
    Frames frames_;
};

}  // namespace

std::unique_ptr<Decoder> open_gif(const Input& input) {
    return std::make_unique<AnimationDecoder>(input, VImage::gifload_source);
}

std::unique_ptr<Decoder> open_webp(const Input& input) {
    return std::make_unique<AnimationDecoder>(input, VImage::webpload_source);
}

}  // namespace pixelbench
