#pragma once

#include <QImage>
#include <string>

#include "core/image/image.hpp"
#include "core/result/result.hpp"

namespace pixelbench::app {

/// For BenchOptions::thumbnail. Any thread may call it.
std::string thumbnail_text(const Image& image);

/// Null unless it holds a small PNG.
QImage picture_of(const Thumbnail& thumbnail);

}  // namespace pixelbench::app
