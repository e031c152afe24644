// The formats that libvips writes. The image and the metadata are such as the format can hold. They throw VError.
#pragma once

#include "core/files/image_file.hpp"

namespace pixelbench {

struct SaveRequest {
    const Image& image;
    const ImageMetadata& metadata;
    const SaveOptions& options;
    /// In lower case.
    std::string_view ending;
    std::vector<std::string>& notes;
};

std::string save_avif(const SaveRequest& request);
std::string save_gif(const SaveRequest& request);
std::string save_png(const SaveRequest& request);
std::string save_pnm(const SaveRequest& request);
std::string save_webp(const SaveRequest& request);

}  // namespace pixelbench
