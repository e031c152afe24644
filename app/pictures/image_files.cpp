#include "app/pictures/image_files.hpp"

namespace pixelbench::app {

ImageFile load_image(const std::string& source, const ImageAllocator& allocate) {
    return library::load_source(source, allocate);
}

std::vector<std::string> save_image(const std::filesystem::path& path, const Image& image,
                                    const ImageMetadata& metadata, const SaveOptions& options) {
    library::check_image_ending(path);
    return write_image(path, image, metadata, options);
}

BatchTools batch_tools() {
    return library::standard_batch_tools();
}

}  // namespace pixelbench::app
