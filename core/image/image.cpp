#include "core/image/image.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "core/error.hpp"

namespace pixelbench {
namespace {

/// SplitMix64: a counter in, well-mixed bits out.
std::uint64_t mix(std::uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

}  // namespace

std::shared_ptr<std::byte> allocate_host_bytes(std::size_t bytes) {
    constexpr std::size_t page = 4096;
    constexpr std::size_t huge_page = 2U << 20U;
    const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : page;
    const std::size_t size = round_up(bytes + overread_bytes, alignment);
    void* memory = std::aligned_alloc(alignment, size);
    if (memory == nullptr) throw Error(fmt::format("out of host memory: {} MB were asked for", bytes / 1'000'000));
    // Huge pages make the first touch several times cheaper. The advice may be ignored.
    if (alignment == huge_page) madvise(memory, size, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(memory), std::free};
}

Image::Image(const Format& format) : format_(format) {
    check_size(format.width, format.height);
    pixels_ = allocate_host_bytes(format.bytes());
}

double Image::at(int x, int y, int channel) const {
    const int index = x * format_.channels + channel;
    if (format_.type == PixelType::u8) return row<std::uint8_t>(y)[index];
    if (format_.type == PixelType::u16) return row<std::uint16_t>(y)[index];
    return row<float>(y)[index];
}

void Image::set(int x, int y, int channel, double value) const {
    const int index = x * format_.channels + channel;
    switch (format_.type) {
        case PixelType::u8: row<std::uint8_t>(y)[index] = static_cast<std::uint8_t>(value); break;
        case PixelType::u16: row<std::uint16_t>(y)[index] = static_cast<std::uint16_t>(value); break;
        case PixelType::f32: row<float>(y)[index] = static_cast<float>(value); break;
    }
}

Image Image::clone() const {
    Image copy(format_);
    std::memcpy(copy.data(), data(), format_.bytes());
    return copy;
}

Image noise_image(const Format& format, std::uint64_t seed) {
    Image image(format);
    const std::uint64_t first = mix(seed);
    auto* words = image.row<std::uint64_t>(0);
    auto* floats = image.row<float>(0);
    if (format.type == PixelType::f32) {
        for (std::size_t i = 0; i < format.bytes() / 4; ++i) {
            floats[i] = static_cast<float>(mix(first + i) >> 40U) * 0x1p-24F;
        }
    } else {
        for (std::size_t i = 0; i < format.bytes() / 8; ++i) words[i] = mix(first + i);
    }
    return image;
}

}  // namespace pixelbench
