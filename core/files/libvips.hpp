#pragma once

#include <string>
#include <string_view>
#include <vips/vips8>

#include "core/error.hpp"
#include "core/text.hpp"

namespace pixelbench {

/// Call it before any use of libvips, from any thread.
inline void start_libvips() {
    static const bool started = [] {
        // Warnings about harmless oddities would reach the terminal; what matters arrives as an error.
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {}, nullptr);
        if (VIPS_INIT("pixelbench") != 0) return false;
        // The cache would hand back the old pixels of a file that has been overwritten.
        vips_cache_set_max(0);
        // Codecs are serial, so further threads would only wait on each other.
        vips_concurrency_set(1);
        return true;
    }();
    if (!started) throw Error("libvips did not start");
}

/// Empty if the image has no such field.
inline std::string blob_of(const vips::VImage& image, const char* field) {
    if (image.get_typeof(field) == 0) return {};
    std::size_t length = 0;
    const void* data = image.get_blob(field, &length);
    return {static_cast<const char*>(data), length};
}

/// The first line of a failure, less the name of the function that met it. Clears the library's record of it.
inline std::string take_cause(const vips::VError& error) {
    vips_error_clear();
    const std::string_view line = split(error.what(), "\n").front();
    const std::size_t colon = line.find(": ");
    return std::string(colon == std::string_view::npos ? line : line.substr(colon + 2));
}

}  // namespace pixelbench
