#include <tiffio.h>

#include <numeric>

#include "core/files/image_file.hpp"
#include "core/files/libvips.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// Two RGB pixels of 16 bits, (1000, 2000, 3000) and (1001, 2001, 3001), in planes, with a camera's EXIF.
/// `mode` is libtiff's: "wb" for big-endian.
std::string planar_tiff(const Scratch& scratch, const char* mode) {
    Tiff tiff(TIFFOpen((scratch / "camera.tif").c_str(), mode), TIFFClose);
    const auto set = [&](int tag, auto... values) { EXPECT_EQ(TIFFSetField(tiff.get(), tag, values...), 1) << tag; };
    TIFFCreateEXIFDirectory(tiff.get());
    set(EXIFTAG_EXPOSURETIME, 0.125);
    set(EXIFTAG_DATETIMEORIGINAL, "2021:03:04 05:06:07");
    set(EXIFTAG_MAKERNOTE, 9, "positions");
    std::uint64_t exif_position = 0;
    TIFFWriteCustomDirectory(tiff.get(), &exif_position);
    TIFFFreeDirectory(tiff.get());
    TIFFCreateDirectory(tiff.get());
    set(TIFFTAG_EXIFIFD, exif_position);
    set(TIFFTAG_MODEL, "Pinhole 3");
    set(TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.53\nimages=40");
    set(TIFFTAG_IMAGEWIDTH, 2);
    set(TIFFTAG_IMAGELENGTH, 1);
    set(TIFFTAG_BITSPERSAMPLE, 16);
    set(TIFFTAG_SAMPLESPERPIXEL, 3);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
    for (int plane = 0; plane < 3; ++plane) {
        std::array<std::uint16_t, 2> row{};
        std::iota(row.begin(), row.end(), 1000 * (plane + 1));
        TIFFWriteScanline(tiff.get(), row.data(), 0, plane);
    }
    tiff.reset();
    return scratch / "camera.tif";
}

TEST(TiffFiles, PlanesComeOutInterleavedInEitherByteOrder) {
    const Scratch scratch;
    for (const char* mode : {"wl", "wb", "w8"}) {
        EXPECT_THAT(samples_of(read_image(planar_tiff(scratch, mode)).image),
                    ElementsAre(1000, 2000, 3000, 1001, 2001, 3001));
    }
}

TEST(TiffFiles, ExifSurvivesTheWayThroughEveryFormatThatHoldsIt) {
    const Scratch scratch;
    for (const char* mode : {"wl", "wb"}) {
        ImageFile file = read_image(planar_tiff(scratch, mode));
        for (const char* name : {"a.tif", "a.png", "b.tif", "a.webp", "c.tif", "a.jpg", "last.tif"}) {
            write_image(scratch / name, file.image, file.metadata);
            file = read_image(scratch / name);
        }
        const Tiff tiff(TIFFOpen((scratch / "last.tif").c_str(), "r"), TIFFClose);
        const char* text = "";
        EXPECT_EQ(TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &text), 0);
        TIFFGetField(tiff.get(), TIFFTAG_MODEL, &text);
        EXPECT_STREQ(text, "Pinhole 3");
        std::uint64_t position = 0;
        ASSERT_EQ(TIFFGetField(tiff.get(), TIFFTAG_EXIFIFD, &position), 1);
        ASSERT_EQ(TIFFReadEXIFDirectory(tiff.get(), position), 1);
        TIFFGetField(tiff.get(), EXIFTAG_DATETIMEORIGINAL, &text);
        EXPECT_STREQ(text, "2021:03:04 05:06:07");
        float seconds = 0;
        TIFFGetField(tiff.get(), EXIFTAG_EXPOSURETIME, &seconds);
        EXPECT_EQ(seconds, 0.125);
        EXPECT_THAT(scratch.read("last.tif"), Not(HasSubstr("positions")));
    }
}

TEST(TiffFiles, DamagedExifNeverCostsThePixels) {
    const Scratch scratch;
    const ImageFile camera = read_image(planar_tiff(scratch, "wb"));
    std::mt19937 random(8);
    for (int round = 0; round < 300; ++round) {
        ImageMetadata metadata = camera.metadata;
        for (int slips = 0; slips < 3; ++slips)
            metadata.exif[random() % metadata.exif.size()] = static_cast<char>(random());
        if (round % 5 == 0) metadata.exif.resize(random() % metadata.exif.size());
        const std::string path = scratch / (round % 2 == 0 ? "a.tif" : "a.png");
        write_image(path, camera.image, metadata);
        ASSERT_EQ(samples_of(read_image(path).image), samples_of(camera.image)) << round;
    }
}

TEST(TiffFiles, TilesAndPalettesComeOutAsTheirPixels) {
    const Scratch scratch;
    const Image image = noise_image({37, 23, 3, PixelType::u16});
    write_image(scratch / "plain.tif", image);
    const vips::VImage plain = vips::VImage::tiffload((scratch / "plain.tif").c_str());
    plain.write_to_file((scratch / "tiled.tif[tile,tile-width=16,tile-height=16,compression=deflate]").c_str());
    EXPECT_EQ(samples_of(read_image(scratch / "tiled.tif").image), samples_of(image));

    Tiff tiff(TIFFOpen((scratch / "palette.tif").c_str(), "w"), TIFFClose);
    std::array<std::array<std::uint16_t, 16>, 3> colors{{{257 * 10, 0xffff}, {257 * 20, 0}, {257 * 30, 0}}};
    for (const auto& [tag, value] :
         {std::pair(TIFFTAG_IMAGEWIDTH, 2), std::pair(TIFFTAG_IMAGELENGTH, 1), std::pair(TIFFTAG_BITSPERSAMPLE, 4),
          std::pair(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE)}) {
        TIFFSetField(tiff.get(), tag, value);
    }
    TIFFSetField(tiff.get(), TIFFTAG_COLORMAP, colors[0].data(), colors[1].data(), colors[2].data());
    std::uint8_t indices = 0x10;
    TIFFWriteScanline(tiff.get(), &indices, 0, 0);
    tiff.reset();
    EXPECT_THAT(samples_of(read_image(scratch / "palette.tif").image), ElementsAre(255, 0, 0, 10, 20, 30));
}

}  // namespace
}  // namespace pixelbench
