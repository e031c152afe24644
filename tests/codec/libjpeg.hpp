#pragma once

#include <cstdio>
#include <functional>
#include <optional>

#include <jpeglib.h>

#include "kernels/codec/jpeg/layout.hpp"
#include "tests/codec/pictures.hpp"

namespace pixelbench::kernels::jpeg {

struct FileSettings {
    Sampling sampling = Sampling::ycc420;
    int quality = 90;
    bool optimised = false;
    int restart_interval = 0;
    /// Has the last word on libjpeg's parameters.
    std::function<void(jpeg_compress_struct&)> adjust;
};

Bytes libjpeg_encode(const Pixels& pixels, const FileSettings& settings);

/// Nothing if libjpeg fails or warns.
std::optional<Pixels> libjpeg_decode(const Bytes& file);

/// Where the first segment with this marker starts, at its 0xff, in a sound file.
std::size_t find_segment(const Bytes& file, int marker);
std::size_t segment_end(const Bytes& file, std::size_t start);
/// What lies between the scan's header and the end marker.
Bytes stream_of(const Bytes& file);

}  // namespace pixelbench::kernels::jpeg
