#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/image/format.hpp"

namespace pixelbench {

/// A row function may read one vector past an image's last row, so host memory for pixels is this much longer.
inline constexpr std::size_t overread_bytes = 64;

/// Page-aligned memory, not yet touched. Throws Error if the system refuses it.
std::shared_ptr<std::byte> allocate_host_bytes(std::size_t bytes);

/// Pixels in host memory, rows `format().pitch()` bytes apart. Copies of an Image share the pixels.
class Image {
public:
    Image() = default;
    /// The pixels are left unset.
    explicit Image(const Format& format);
    Image(const Format& format, std::shared_ptr<std::byte> pixels) : format_(format), pixels_(std::move(pixels)) {}

    [[nodiscard]] const Format& format() const { return format_; }
    [[nodiscard]] bool empty() const { return !pixels_; }
    [[nodiscard]] std::byte* data() const { return pixels_.get(); }

    template <class Sample = std::byte>
    [[nodiscard]] Sample* row(int y) const {
        return reinterpret_cast<Sample*>(data() + format_.pitch() * y);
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
};

/// Uniform noise over the type's range; the same for the same seed, on every machine.
Image noise_image(const Format& format, std::uint64_t seed = 1);

}  // namespace pixelbench
