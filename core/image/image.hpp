#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "core/image/format.hpp"
#include "core/platform/system.hpp"

namespace pixelbench {

struct Memory;

/// Pixels in host memory. Copies of an Image share the pixels.
class Image {
public:
    Image() = default;
    /// The pixels are left unset.
    explicit Image(const Format& format);
    /// Someone else's rows, `pitch` bytes apart. They need no padding, and are copied before a kernel sees them.
    Image(const Format& format, std::shared_ptr<std::byte> pixels, std::size_t pitch)
        : format_(format), pixels_(std::move(pixels)), pitch_(pitch) {}
    /// In a device's pinned or pooled memory, which is at least `format.bytes()` long.
    Image(const Format& format, const std::shared_ptr<Memory>& memory);

    [[nodiscard]] const Format& format() const { return format_; }
    [[nodiscard]] bool empty() const { return !pixels_; }
    [[nodiscard]] std::byte* data() const { return pixels_.get(); }

    [[nodiscard]] std::size_t pitch() const { return pitch_; }
    /// Whether the rows are padded and aligned as kernels need them, so that those can work on them in place.
    [[nodiscard]] bool is_padded() const { return padded_; }
    /// Null unless a device provided it.
    [[nodiscard]] const std::shared_ptr<Memory>& memory() const { return memory_; }
    template <class Sample = std::byte>
    [[nodiscard]] Sample* row(int y) const {
        return reinterpret_cast<Sample*>(data() + pitch_ * y);
    }

    /// One sample in the image's own range, whatever its type. For probes and tests, not for loops that must be fast.
    [[nodiscard]] double at(int x, int y, int channel) const;
    /// `value` must lie in the type's range.
    void set(int x, int y, int channel, double value) const;

    /// The same pixels in ordinary memory of their own.
    [[nodiscard]] Image clone() const;

private:
    Format format_;
    std::shared_ptr<std::byte> pixels_;
    std::size_t pitch_ = 0;
    bool padded_ = false;
    std::shared_ptr<Memory> memory_;
};

/// Where a decoder gets the image that it fills.
using ImageAllocator = std::function<Image(const Format&)>;

/// Uniform noise over the type's range; the same for the same seed, on every machine.
Image noise_image(const Format& format, std::uint64_t seed = 1);

}  // namespace pixelbench
