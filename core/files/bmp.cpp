// BMP, which libvips leaves to ImageMagick, and of which Qt misreads deep channels and the rarer headers.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/files/bytes.hpp"
#include "core/files/decoder.hpp"
#include "core/files/encoder.hpp"
#include "core/files/input.hpp"
#include "core/files/samples.hpp"
#include "core/image/sample_type.hpp"

namespace pixelbench {
namespace {

constexpr std::size_t file_header_bytes = 14;
constexpr std::size_t os2_header_bytes = 12;
constexpr std::size_t windows_header_bytes = 40;

/// The header's codes.
enum Packing { plain = 0, runs_of_8 = 1, runs_of_4 = 2, masked = 3, masked_with_alpha = 6 };

std::size_t pitch_of(std::int64_t width, int bits) {
    return divide_up<std::int64_t>(width * bits, 32) * 4;
}

class BmpDecoder : public Decoder {
public:
    explicit BmpDecoder(std::string_view file)
        : file_(file),
          header_bytes_(little_endian_at(file, file_header_bytes, 4)),
          data_(little_endian_at(file, 10, 4)) {
        const bool is_os2 = header_bytes_ == os2_header_bytes;
        if (header_bytes_ < os2_header_bytes || header_bytes_ > 124)
            throw damaged_file("BMP", "its header is of no known size");
        if (data_ < file_header_bytes + header_bytes_) throw damaged_file("BMP", "its pixels would lie in its header");
        if (data_ >= file.size()) throw Error("the file is cut off");
        width_ = static_cast<std::int32_t>(is_os2 ? field(4, 2) : field(4));
        const std::int64_t height = static_cast<std::int32_t>(is_os2 ? field(6, 2) : field(8));
        // A run takes two bytes for 255 pixels, and a row may be left out in two.
        check_claimed_size(width_, std::abs(height), file.size(), 4096);
        height_ = static_cast<int>(std::abs(height));
        top_down_ = height < 0;
        bits_ = static_cast<int>(field(is_os2 ? 10 : 14, 2));
        packing_ = field(16);
        const bool has_masks = (packing_ == masked || packing_ == masked_with_alpha) && (bits_ == 16 || bits_ == 32);
        const bool is_plain =
            packing_ == plain && (bits_ == 24 || (std::has_single_bit<unsigned>(bits_) && bits_ <= 32));
        has_runs_ = (packing_ == runs_of_8 && bits_ == 8) || (packing_ == runs_of_4 && bits_ == 4);
        if (!has_masks && !is_plain && !has_runs_)
            throw damaged_file("BMP", fmt::format("compression {} with {} bits a pixel", packing_, bits_));
        if (!has_runs_ && data_ + pitch_of(width_, bits_) * height_ > file.size()) throw Error("the file is cut off");
    }

    ImageFile read(int /*page*/, const ImageAllocator& allocate) override {
        ImageFile file;
        file.metadata.resolution = Resolution::from_pixels_per_metre(static_cast<std::int32_t>(field(24)),
                                                                     static_cast<std::int32_t>(field(28)));
        if (header_bytes_ == 124 && file_.substr(file_header_bytes + 56, 4) == "DEBM")
            file.metadata.color_profile = part_of(file_, file_header_bytes + field(112), field(116));
        file.image = bits_ <= 8 ? read_indexed(allocate, file.notes) : read_direct(allocate, file.notes);
        return file;
    }

private:
    /// 0 if the header is too short to have it.
    [[nodiscard]] std::uint32_t field(std::size_t position, std::size_t count = 4) const {
        return little_endian_at(part_of(file_, file_header_bytes, header_bytes_), position, count);
    }

    [[nodiscard]] int y_of(int row) const { return top_down_ ? row : height_ - 1 - row; }

    [[nodiscard]] const std::uint8_t* stored_row(int row) const {
        return reinterpret_cast<const std::uint8_t*>(file_.data()) + data_ + pitch_of(width_, bits_) * row;
    }

    /// Of red, green, blue and alpha. They follow the shortest Windows header, and lie within the longer ones.
    [[nodiscard]] std::array<std::uint32_t, 4> masks() const {
        const auto mask = [&](int index) -> std::uint32_t {
            return little_endian_at(file_, file_header_bytes + windows_header_bytes + 4 * index, 4);
        };
        if (packing_ != plain) return {mask(0), mask(1), mask(2), packing_ == masked_with_alpha ? mask(3) : field(52)};
        if (bits_ == 16) return {0x7c00, 0x03e0, 0x001f, 0};
        return {0xff0000, 0xff00, 0xff, bits_ == 32 && field(52) == 0xff000000 ? 0xff000000 : 0};
    }

    Image read_direct(const ImageAllocator& allocate, std::vector<std::string>& notes) const {
        const std::array<std::uint32_t, 4> mask = masks();
        const int deepest = std::popcount(std::ranges::max(mask, {}, std::popcount<std::uint32_t>));
        const Format format{width_, height_, mask[3] == 0 ? 3 : 4, deepest > 8 ? PixelType::u16 : PixelType::u8};
        if (deepest > 8 && deepest != 16) notes.push_back(rescaling_note(std::ldexp(1, deepest) - 1, format.type));
        std::array<double, 4> scale{};
        for (int channel = 0; channel < format.channels; ++channel)
            scale[channel] = mask[channel] == 0 ? 0 : static_cast<double>(full_scale(format.type)) / mask[channel];
        Image image = new_image(format, allocate);
        const std::size_t size = bits_ / 8;
        with_sample_type(format.type, [&]<class Sample>(Sample) {
            for (int row = 0; row < height_; ++row) {
                const std::uint8_t* from = stored_row(row);
                Sample* to = image.row<Sample>(y_of(row));
                for (int x = 0; x < width_; ++x, from += size) {
                    if (size == 3) {
                        to = std::reverse_copy(from, from + 3, to);
                        continue;
                    }
                    const std::uint32_t pixel = little_endian_at({reinterpret_cast<const char*>(from), size}, 0, size);
                    for (int channel = 0; channel < format.channels; ++channel)
                        *to++ =
                            static_cast<Sample>((pixel & mask[channel]) * scale[channel] + 0.5);  // NOLINT(*-roundings)
                }
            }
        });
        return image;
    }

    /// The palette fills the room before the pixels, unless the header says that it is shorter.
    [[nodiscard]] std::vector<std::array<std::uint8_t, 3>> palette() const {
        const std::size_t start = file_header_bytes + header_bytes_;
        const std::size_t entry = header_bytes_ == os2_header_bytes ? 3 : 4;
        const std::size_t listed = field(32) > 0 ? field(32) : 256;
        std::vector<std::array<std::uint8_t, 3>> colors(
            std::min({(data_ - start) / entry, listed, std::size_t{1} << bits_}));
        if (colors.empty()) throw damaged_file("BMP", "it has no palette");
        for (std::size_t index = 0; index < colors.size(); ++index)
            std::ranges::reverse_copy(file_.substr(start + index * entry, 3), colors[index].begin());
        return colors;
    }

    /// One index a pixel, in the file's order of rows. What the runs pass over is 0.
    [[nodiscard]] std::vector<std::uint8_t> expand_runs() const {
        std::vector<std::uint8_t> indices(static_cast<std::size_t>(width_) * height_);
        std::size_t position = data_;
        const auto take = [&] {
            if (position >= file_.size()) throw Error("the file is cut off");
            return static_cast<std::uint8_t>(file_[position++]);
        };
        std::int64_t x = 0;
        std::int64_t row = 0;
        const auto put = [&](std::uint8_t byte, int number) {
            if (x < width_) indices[row * width_ + x] = bits_ == 8 ? byte : byte >> (number % 2 == 0 ? 4 : 0) & 15;
            ++x;
        };
        enum Escape { end_of_row, end_of_image, jump };
        while (row < height_) {
            const int count = take();
            const std::uint8_t code = take();
            if (count > 0) {
                for (int number = 0; number < count; ++number) put(code, number);
            } else if (code == end_of_row) {
                x = 0;
                ++row;
            } else if (code == end_of_image) {
                break;
            } else if (code == jump) {
                x += take();
                row += take();
            } else {
                std::uint8_t byte = 0;
                for (int number = 0; number < code; ++number)
                    put(byte = bits_ == 8 || number % 2 == 0 ? take() : byte, number);
                position += (position - data_) % 2;
            }
        }
        return indices;
    }

    Image read_indexed(const ImageAllocator& allocate, std::vector<std::string>& notes) const {
        auto colors = palette();
        const std::size_t listed = colors.size();
        const bool gray =
            std::ranges::all_of(colors, [](const auto& rgb) { return rgb[0] == rgb[1] && rgb[1] == rgb[2]; });
        colors.resize(256);
        const std::vector<std::uint8_t> expanded = has_runs_ ? expand_runs() : std::vector<std::uint8_t>();
        const unsigned bits = has_runs_ ? 8 : bits_;
        const int channels = gray ? 1 : 3;
        Image image = new_image({width_, height_, channels}, allocate);
        unsigned highest = 0;
        for (int row = 0; row < height_; ++row) {
            const std::uint8_t* from = has_runs_ ? &expanded[static_cast<std::size_t>(row) * width_] : stored_row(row);
            auto* to = image.row<std::uint8_t>(y_of(row));
            for (std::size_t bit = 0; bit < std::size_t{bits} * width_; bit += bits) {
                const unsigned index = from[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
                highest = std::max(highest, index);
                to = std::copy_n(colors[index].begin(), channels, to);
            }
        }
        if (highest >= listed) notes.emplace_back("some pixels lie beyond its palette, and were made black");
        return image;
    }

    std::string_view file_;
    std::size_t header_bytes_;
    std::size_t data_;
    int width_ = 0;
    int height_ = 0;
    int bits_ = 0;
    std::uint32_t packing_ = plain;
    bool top_down_ = false;
    bool has_runs_ = false;
};

}  // namespace

std::unique_ptr<Decoder> open_bmp(const Input& input) {
    return std::make_unique<BmpDecoder>(input.whole());
}

std::string encode_bmp(const Image& image, const Resolution& resolution) {
    const Format& format = image.format();
    const std::size_t colors = format.channels == 1 ? 256 : 0;
    const std::size_t pitch = pitch_of(format.width, 8 * format.channels);
    const std::size_t data = file_header_bytes + windows_header_bytes + 4 * colors;
    const std::size_t size = data + pitch * format.height;
    const Resolution density = resolution.per("m");
    std::string file = "BM";
    for (const std::uint64_t word : std::initializer_list<std::uint64_t>{
             size, 0, data, windows_header_bytes, static_cast<std::uint64_t>(format.width),
             static_cast<std::uint64_t>(format.height), 1U | static_cast<unsigned>(8 * format.channels) << 16U, plain,
             size - data, static_cast<std::uint64_t>(std::llround(density.x)),
             static_cast<std::uint64_t>(std::llround(density.y)), colors, 0}) {
        file += little_endian(word, 4);
    }
    for (std::size_t level = 0; level < colors; ++level) file += little_endian(level * 0x010101, 4);
    file.resize(size);
    for (int y = 0; y < format.height; ++y) {
        const char* from = image.row<const char>(format.height - 1 - y);
        char* to = &file[data + pitch * y];
        for (int x = 0; x < format.width; ++x, from += format.channels)
            to = std::reverse_copy(from, from + format.channels, to);
    }
    return file;
}

}  // namespace pixelbench
