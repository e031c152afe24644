#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/files/image_file.hpp"

namespace pixelbench {

struct Pipeline;

/// Whether `source` is of the form "noise:...", and so names no file.
bool is_noise(const std::string& source);
/// Whether it names a file inside the program, such as ":/samples/coffee.png".
bool is_sample(const std::string& source);

/// A pipeline file names its images from its own folder, so that the two can be moved together.
void anchor_sources(Pipeline& pipeline, const std::filesystem::path& folder);

/// `source` is a file of any supported format, a sample such as ":/samples/coffee.png", or
/// "noise:WxH[:gray|rgb|rgba[:u8|u16|f32[:SEED]]]". Throws Error, naming the source and the cause.
ImageFile load_image(const std::string& source);

/// As write_image, and BMP too.
std::vector<std::string> save_image(const std::filesystem::path& path, const Image& image,
                                    const ImageMetadata& metadata = {});

/// The endings that save_image takes, such as ".png". Files with any of them can be loaded.
std::vector<std::string> image_endings();

/// The ending in which a result would be saved beside this input, for timing that. Noise has no file, and gives none.
std::string encoding_for(const std::string& source);

/// Throws UsageError unless save_image takes this ending.
void check_image_ending(const std::filesystem::path& path);

}  // namespace pixelbench
