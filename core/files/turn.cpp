#include "core/files/turn.hpp"

#include <algorithm>
#include <cstring>

#include "core/files/decoder.hpp"

namespace pixelbench {
namespace {

template <std::ptrdiff_t Size>
void place(const Image& band, int top, int count, Orientation orientation, const Image& upright) {
    const Format& format = upright.format();
    const auto [transposed, mirror_x, mirror_y] = orientation;
    const auto pitch = static_cast<std::ptrdiff_t>(upright.pitch());
    std::ptrdiff_t along = mirror_x ? -Size : Size;
    std::ptrdiff_t down = mirror_y ? -pitch : pitch;
    if (transposed) std::swap(along, down);
    std::byte* first =
        upright.row(mirror_y ? format.height - 1 : 0) + (mirror_x ? format.width - 1 : 0) * Size + top * down;
    // In squares, whose rows stay in the cache on both sides.
    for (int left = 0; left < band.format().width; left += turned_band_rows) {
        const int right = std::min(left + turned_band_rows, band.format().width);
        for (int y = 0; y < count; ++y) {
            const std::byte* from = band.row(y);
            for (int x = left; x < right; ++x) std::memcpy(first + y * down + x * along, from + x * Size, Size);
        }
    }
}

}  // namespace

void place_turned(const Image& band, int top, int count, Orientation orientation, const Image& upright) {
    const auto among = [&]<std::ptrdiff_t... Sizes>() {
        ((band.format().pixel_bytes() == Sizes ? place<Sizes>(band, top, count, orientation, upright) : void()), ...);
    };
    among.template operator()<1, 2, 3, 4, 6, 8, 12, 16>();
}

Image turned(const Image& stored, Orientation orientation, const ImageAllocator& allocate) {
    const Format& format = stored.format();
    Image upright = new_image(orientation.turned(format), allocate);
    for (int top = 0; top < format.height; top += turned_band_rows) {
        const Image band(format, std::shared_ptr<std::byte>(std::shared_ptr<void>(), stored.row(top)), stored.pitch());
        place_turned(band, top, std::min(turned_band_rows, format.height - top), orientation, upright);
    }
    return upright;
}

void turn_metadata(ImageMetadata& metadata, int exif) {
    if (Orientation::from_exif(exif).transposed) metadata.resolution = metadata.resolution.transposed();
    // It stands as an attribute or as an element.
    constexpr std::string_view name = "tiff:Orientation";
    std::string& xmp = metadata.xmp;
    if (const std::size_t found = xmp.find(name); found != std::string::npos) {
        const std::size_t digit = xmp.find_first_not_of("=\"'> \t\r\n", found + name.size());
        if (digit != std::string::npos && xmp[digit] >= '2' && xmp[digit] <= '8') xmp[digit] = '1';
    }
}

void decode_upright(ImageFile& file, int exif, const ImageAllocator& allocate,
                    const std::function<Image(const ImageAllocator&)>& decode) {
    file.image = exif == 1 ? decode(allocate) : turned(decode({}), Orientation::from_exif(exif), allocate);
    turn_metadata(file.metadata, exif);
}

}  // namespace pixelbench
