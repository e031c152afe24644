#pragma once

#include "app/library/batch_files.hpp"
#include "app/library/sources.hpp"

// The library's files, under the names that the window and the command line use.
namespace pixelbench::app {

/// As library::load_source.
ImageFile load_image(const std::string& source, const ImageAllocator& allocate = {});

/// As write_image.
std::vector<std::string> save_image(const std::filesystem::path& path, const Image& image,
                                    const ImageMetadata& metadata = {}, const SaveOptions& options = {});

/// Those of the library.
BatchTools batch_tools();

}  // namespace pixelbench::app
