#pragma once

#include "core/files/bytes.hpp"
#include "core/files/libvips.hpp"
#include "core/files/pages.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {

using testing::DoubleNear;
using testing::Pointwise;
using vips::VImage;

inline Image row_of(int channels, PixelType type, const std::vector<double>& samples) {
    const int count = static_cast<int>(samples.size());
    Image image({count / channels, 1, channels, type});
    for (int at = 0; at < count; ++at) image.set(at / channels, 0, at % channels, samples[at]);
    return image;
}

class ImageFiles : public testing::Test {
protected:
    ImageFiles() { start_libvips(); }

    /// Writes, keeps the notes, and reads back.
    ImageFile through(const std::string& name, const Image& image, const ImageMetadata& metadata = {},
                      const SaveOptions& options = {}) {
        notes = write_image(scratch / name, image, metadata, options);
        return read_image(scratch / name);
    }

    /// The image as libvips holds it, to be saved in ways that we do not offer.
    VImage foreign(const Image& image) {
        write_image(scratch / "foreign.tif", image);
        return VImage::tiffload((scratch / "foreign.tif").c_str()).copy_memory();
    }

    ImageFile saved_by_libvips(const VImage& image, const std::string& name, const std::string& options = "") {
        image.write_to_file((scratch / name + options).c_str());
        return read_image(scratch / name);
    }

    static std::string refusal_of(const std::string& bytes) {
        return failure_of([&] { decode_image(bytes, "shot"); });
    }

    Scratch scratch;
    std::vector<std::string> notes;
};

}  // namespace pixelbench
