#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/files/image_file.hpp"
#include "core/graph/pipeline.hpp"

namespace pixelbench::library {

/// Whether `source` is of the form "noise:...", and so names no file.
bool is_noise(const std::string& source);
/// Whether it names a file inside the program, such as ":/samples/coffee.png".
bool is_sample(const std::string& source);

/// A pipeline file names its images from its own folder, so that the two can be moved together.
void anchor_sources(Pipeline& pipeline, const std::filesystem::path& folder);

/// `source` is a file that read_image takes, a sample such as ":/samples/coffee.png", or
/// "noise:WxH[:gray|rgb|rgba[:u8|u16|f32[:SEED]]]". Throws Error, naming the source and the cause.
ImageFile load_source(const std::string& source, const ImageAllocator& allocate = {});

/// The endings in which images are saved, such as ".png".
std::vector<std::string> image_endings();

/// The ending in which a result would be saved beside this input, for timing that. Noise has no file, and gives none.
std::string encoding_for(const std::string& source);

/// Throws UsageError unless it has one of those endings.
void check_image_ending(const std::filesystem::path& path);

/// As write_image, with that check first.
std::vector<std::string> save_image(const std::filesystem::path& path, const Image& image,
                                    const ImageMetadata& metadata = {}, const SaveOptions& options = {});

}  // namespace pixelbench::library
