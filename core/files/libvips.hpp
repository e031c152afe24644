#pragma once

#include <string>
#include <string_view>
#include <vector>
#include <vips/vips8>

#include "core/files/image_file.hpp"

namespace pixelbench {

/// Call it before any use of libvips, from any thread.
void start_libvips();

/// While it lives, what libvips and its codecs warn of on this thread is added to `notes`.
class VipsWarnings {
public:
    explicit VipsWarnings(std::vector<std::string>& notes);
    VipsWarnings(const VipsWarnings&) = delete;
    VipsWarnings& operator=(const VipsWarnings&) = delete;
    ~VipsWarnings();

private:
    std::vector<std::string>* outer_;
};

/// Throws Error, naming the packages that have it, unless libvips has this loader or saver.
void require_operation(const char* name, std::string_view format);

/// The first line of a failure, less the name of the function that met it. Clears the library's record of it.
std::string take_cause(const vips::VError& error);

/// Empty if the image has no such field.
std::string blob_of(const vips::VImage& image, const char* field);

/// Reads `image`, which must outlive it, as its rows are asked for.
vips::VImage view_of(const Image& image);

/// Computes it on this thread, so that a warning is known to be this file's. Its samples are of one of our types.
Image pixels_of(const vips::VImage& source, const ImageAllocator& allocate);

/// For a loader: in one pass, and failing where the file is cut off.
vips::VOption* load_options();

/// As grey or RGB, in one of our three types. Clears the file's profile if it no longer applies, and adds to its notes.
vips::VImage in_our_terms(vips::VImage image, ImageFile& file);

/// The upright image and the metadata, of what a loader gave.
ImageFile file_of(const vips::VImage& loaded, const ImageAllocator& allocate);

}  // namespace pixelbench
