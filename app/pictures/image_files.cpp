#include "app/pictures/image_files.hpp"

#include <fmt/format.h>

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QtEndian>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/files/fit.hpp"
#include "core/platform/storage.hpp"
#include "core/text.hpp"

namespace pixelbench::app {
namespace {

/// The format's own limit: its sizes have 32 bits.
constexpr std::size_t max_bmp_bytes = 0xffff'ffff;

bool is_bmp(const std::filesystem::path& path) {
    std::error_code unreadable;
    // A look into a pipe would take its first bytes away.
    if (!std::filesystem::is_regular_file(path, unreadable)) return false;
    std::ifstream file(path, std::ios::binary);
    return file.get() == 'B' && file.get() == 'M';
}

/// What Qt does not tell of a BMP file.
struct BmpLayout {
    /// The least that the file must have. Qt reads one that ends early without complaint.
    std::int64_t bytes = 0;
    /// Of red, green and blue.
    std::array<int, 3> bits{8, 8, 8};
};

BmpLayout layout_of(const QByteArray& file, QSize size) {
    const auto word = [&](qsizetype at) -> std::uint32_t {
        return at + 4 <= file.size() ? qFromLittleEndian<quint32>(file.constData() + at) : 0;
    };
    const bool os2_header = word(14) == 12;
    const std::uint32_t compression = os2_header ? 0 : word(30);
    const bool run_lengths = compression == 1 || compression == 2;
    const bool masks = compression == 3;
    const std::int64_t pixel_bits = word(os2_header ? 22 : 26) >> 16U;
    const std::int64_t row_bytes = divide_up<std::int64_t>(size.width() * pixel_bits, 32) * 4;
    BmpLayout layout{.bytes = word(10) + (run_lengths ? word(34) : row_bytes * size.height())};
    if (pixel_bits == 16) layout.bits = {5, 5, 5};
    if (masks) layout.bits = {std::popcount(word(54)), std::popcount(word(58)), std::popcount(word(62))};
    return layout;
}

/// Qt only shifts a channel of fewer than eight bits, which makes white 248.
void stretch_channel(const Image& image, int channel, int bits) {
    if (bits < 1 || bits > 7) return;
    for (int y = 0; y < image.format().height; ++y) {
        for (int x = 0; x < image.format().width; ++x) {
            const int level = static_cast<int>(image.at(x, y, channel)) >> (8 - bits);
            image.set(x, y, channel, std::round(level * 255.0 / ((1 << bits) - 1)));
        }
    }
}

Image decode_bmp(const std::string& file, const ImageAllocator& allocate) {
    QByteArray bytes = QByteArray::fromRawData(file.data(), std::ssize(file));
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer, "bmp");
    reader.setAutoDetectImageFormat(false);
    // The limits are ours.
    QImageReader::setAllocationLimit(0);
    const QSize size = reader.size();
    if (size.isValid()) check_size(size.width(), size.height());
    const BmpLayout layout = layout_of(bytes, size);
    if (layout.bytes > bytes.size()) throw Error("the file is cut off");
    QImage picture = reader.read();
    if (picture.isNull()) throw Error("the BMP file is cut off, damaged or of an unsupported kind");
    if (picture.hasAlphaChannel()) {
        picture.convertTo(QImage::Format_RGBA8888);
    } else {
        picture.convertTo(picture.depth() <= 8 && picture.allGray() ? QImage::Format_Grayscale8
                                                                    : QImage::Format_RGB888);
    }
    const Format format{picture.width(), picture.height(), picture.depth() / 8, PixelType::u8};
    Image image = allocate ? allocate(format) : Image(format);
    for (int y = 0; y < picture.height(); ++y) {
        std::memcpy(image.row(y), picture.constScanLine(y), image.format().row_bytes());
    }
    for (int channel = 0; channel < image.format().color_channels(); ++channel)
        stretch_channel(image, channel, layout.bits[channel]);
    return image;
}

QByteArray encode_bmp(const Image& image, std::vector<std::string>& notes) {
    // Qt reads nothing longer back.
    constexpr int longest_side = 32767;
    const Image fitted = fit_image(image, {"BMP", PixelType::u8, false, longest_side}, notes);
    const Format& format = fitted.format();
    const QImage picture(fitted.row<const uchar>(0), format.width, format.height,
                         static_cast<qsizetype>(fitted.pitch()),
                         format.channels == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    QBuffer buffer;
    if (!picture.save(&buffer, "bmp")) throw Error("BMP encoding failed");
    return buffer.data();
}

}  // namespace

ImageFile load_image(const std::string& source, const ImageAllocator& allocate) {
    if (!is_bmp(source)) return library::load_source(source, allocate);
    const std::string bytes = read_file(source, max_bmp_bytes);
    try {
        return {.image = decode_bmp(bytes, allocate)};
    } catch (const Error& error) {
        throw Error(fmt::format("cannot read '{}': {}", source, error.what()));
    }
}

std::vector<std::string> save_image(const std::filesystem::path& path, const Image& image,
                                    const ImageMetadata& metadata, const SaveOptions& options) {
    library::check_image_ending(path);
    if (lower_case(path.extension().string()) != ".bmp") return write_image(path, image, metadata, options);
    std::vector<std::string> notes;
    QByteArray bytes;
    try {
        bytes = encode_bmp(image, notes);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot write '{}': {}", path.string(), error.what()));
    }
    write_file(path, std::string_view(bytes.constData(), bytes.size()));
    return notes;
}

BatchTools batch_tools() {
    BatchTools tools = library::standard_batch_tools();
    tools.load = load_image;
    tools.save = save_image;
    return tools;
}

}  // namespace pixelbench::app
