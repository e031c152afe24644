#include <tiffio.h>

#include <map>
#include <numeric>

#include "tests/core/image_files.hpp"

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

using Tags = std::map<int, int>;

/// One row. Each of `strips` is a plane, if there are several.
void add_page(TIFF* tiff, int width, Tags tags, std::vector<std::string> strips,
              const std::vector<std::uint16_t>& extras = {}, const std::string& description = "") {
    tags.insert({{TIFFTAG_IMAGEWIDTH, width},
                 {TIFFTAG_IMAGELENGTH, 1},
                 {TIFFTAG_BITSPERSAMPLE, 8},
                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                 {TIFFTAG_PLANARCONFIG, strips.size() > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}});
    for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, value);
    if (!extras.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    if (!description.empty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    for (std::size_t strip = 0; strip < strips.size(); ++strip)
        TIFFWriteRawStrip(tiff, strip, strips[strip].data(), std::ssize(strips[strip]));
    TIFFWriteDirectory(tiff);
}

class TiffKinds : public ImageFiles {
protected:
    Tiff create() { return {TIFFOpen(path.c_str(), "wl"), TIFFClose}; }

    ImageFile row(int width, const Tags& tags, const std::vector<std::string>& strips,
                  const std::vector<std::uint16_t>& extras = {}, const std::string& description = "") {
        add_page(create().get(), width, tags, strips, extras, description);
        return read_image(path);
    }

    std::string path = scratch / "made.tif";
};

TEST_F(TiffKinds, GreyPlanesKeepTheirChannels) {
    const ImageFile two = row(2, {{TIFFTAG_SAMPLESPERPIXEL, 2}}, {"\1\2", "\3\4"}, {EXTRASAMPLE_UNASSALPHA});
    EXPECT_THAT(samples_of(two.image), ElementsAre(1, 3, 2, 4));
    EXPECT_TRUE(two.image.format().has_alpha());
    const ImageFile four = row(2, {{TIFFTAG_SAMPLESPERPIXEL, 4}}, {"\1\2", "\3\4", "\5\6", "\7\10"}, {0, 0, 0});
    EXPECT_THAT(samples_of(four.image), ElementsAre(1, 3, 5, 7, 2, 4, 6, 8));
    EXPECT_FALSE(four.image.format().has_alpha());
}

TEST_F(TiffKinds, AnUnspecifiedChannelIsDataAndAnUndeclaredOneIsAlpha) {
    const Tags tags{{TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}};
    EXPECT_TRUE(row(1, tags, {"\1\2\3\4"}).image.format().has_alpha());
    const Image infrared = row(1, tags, {"\1\2\3\4"}, {EXTRASAMPLE_UNSPECIFIED}).image;
    EXPECT_TRUE(through("a.tif", infrared).image.format().last_is_data);
    EXPECT_THAT(notes, IsEmpty());
    EXPECT_THAT(samples_of(through("a.png", infrared).image), ElementsAre(1, 2, 3));
    EXPECT_THAT(notes, ElementsAre(HasSubstr("channel 4 was left out")));
}

TEST_F(TiffKinds, PackedLevelsFillTheirType) {
    for (const int bits : {10, 12, 14}) {
        // White, and then level 1.
        const std::uint64_t packed = (((1ULL << bits) - 1) << bits | 1U) << (32 - 2 * bits);
        const ImageFile file = row(2, {{TIFFTAG_BITSPERSAMPLE, bits}}, {big_endian(packed, 4)});
        EXPECT_THAT(samples_of(file.image), ElementsAre(65535, 1 << (16 - bits))) << bits;
        EXPECT_THAT(file.notes, ElementsAre(HasSubstr("were rescaled to 0 to 65535")));
    }
    EXPECT_THAT(failure_of([&] { row(1, {{TIFFTAG_BITSPERSAMPLE, 24}}, {"abc"}); }), HasSubstr("24-bit integers"));
}

TEST_F(TiffKinds, HalfFloatsAreExactAndWhiteMayBeZero) {
    Tags tags{{TIFFTAG_BITSPERSAMPLE, 16}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}};
    EXPECT_THAT(samples_of(row(4, tags, {little_endian(0x7c00'0001'c500'3400, 8)}).image),
                ElementsAre(0.25, -5, 0x1p-24, INFINITY));
    tags[TIFFTAG_PHOTOMETRIC] = PHOTOMETRIC_MINISWHITE;
    EXPECT_THAT(samples_of(row(1, tags, {little_endian(0x3400, 2)}).image), ElementsAre(0.75));
}

TEST_F(TiffKinds, LabHasTheWhiteOfD50) {
    // sRGB's blue is (29.57, 68.30, -112.03) there.
    Tags tags{{TIFFTAG_SAMPLESPERPIXEL, 3}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CIELAB}, {TIFFTAG_BITSPERSAMPLE, 16}};
    const std::string blue = little_endian(19379, 2) + little_endian(17485, 2) + little_endian(65536 - 28680, 2);
    EXPECT_THAT(samples_of(row(1, tags, {blue}).image), Pointwise(DoubleNear(200), {0, 0, 65535}));
    tags[TIFFTAG_BITSPERSAMPLE] = 8;
    tags[TIFFTAG_PHOTOMETRIC] = PHOTOMETRIC_ICCLAB;
    EXPECT_THAT(samples_of(row(1, tags, {"\xff\x80\x80"}).image), ElementsAre(255, 255, 255));
}

TEST_F(TiffKinds, CompressionLosesNothing) {
    for (const PixelType type : {PixelType::u8, PixelType::u16, PixelType::f32}) {
        const Image image = noise_image({300, 400, 3, type});
        std::fill_n(image.data(), image.format().bytes() / 2, std::byte{});
        through("plain.tif", image);
        for (const Compression compression : {Compression::deflate, Compression::lzw}) {
            EXPECT_TRUE(samples_of(through("a.tif", image, {}, {.compression = compression}).image) ==
                        samples_of(image));
            EXPECT_LT(scratch.read("a.tif").size(), scratch.read("plain.tif").size() * 3 / 4);
            EXPECT_EQ(VImage::tiffload((scratch / "a.tif").c_str())(299, 399)[2], image.at(299, 399, 2));
        }
    }
}

TEST_F(TiffKinds, ImagejPagesMayShareOneDirectory) {
    add_page(create().get(), 2, {}, {"ab"}, {}, "ImageJ=1.53\nimages=3\nslices=3\nunit=\\u00B5m\nspacing=0.5\n");
    std::string file = scratch.read("made.tif");
    // The strip is moved to the end, where the other pages can follow it.
    const std::string entry =
        little_endian(TIFFTAG_STRIPOFFSETS, 2) + little_endian(TIFF_LONG, 2) + little_endian(1, 4);
    file.replace(file.find(entry) + entry.size(), 4, little_endian(file.size(), 4));
    file += "abcdef";
    const PageReader whole(file, "stack");
    ASSERT_EQ(whole.count(), 3);
    const ImageFile last = whole.read(2);
    EXPECT_THAT(samples_of(last.image), ElementsAre('e', 'f'));
    EXPECT_EQ(last.metadata.resolution.unit, "um");
    EXPECT_EQ(last.metadata.axes, (StackAxes{.slices = 3, .spacing = 0.5}));
    EXPECT_THAT(last.notes, IsEmpty());
    file.pop_back();
    EXPECT_THAT(PageReader(file, "stack").read(1).notes, ElementsAre(HasSubstr("should have 3 pages, and has 2")));
}

TEST_F(TiffKinds, OmeGivesSizesAndAxesAndThumbnailsAreNoPages) {
    {
        const Tiff tiff = create();
        add_page(tiff.get(), 2, {}, {"ab"}, {},
                 R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image><Pixels DimensionOrder="XYZCT"
                    PhysicalSizeX="0.25" PhysicalSizeY="500" PhysicalSizeYUnit="nm" PhysicalSizeZ="2" SizeC="1" SizeT="1"
                    SizeX="2" SizeY="1" SizeZ="2"/></Image></OME>)");
        add_page(tiff.get(), 1, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}, {"x"});
        add_page(tiff.get(), 2, {}, {"cd"});
    }
    const PageReader reader(path);
    ASSERT_EQ(reader.count(), 2);
    const ImageFile second = reader.read(1);
    EXPECT_THAT(samples_of(second.image), ElementsAre('c', 'd'));
    EXPECT_EQ(second.metadata.axes, (StackAxes{.slices = 2, .spacing = 2}));
    const Resolution saved = through("a.tif", second.image, second.metadata).metadata.resolution;
    EXPECT_EQ(saved, (Resolution{4, 2, "um"}));
    EXPECT_THAT(notes, ElementsAre(HasSubstr("without the input's OME description")));
}

TEST_F(TiffKinds, ALoopOfDirectoriesEnds) {
    write_image(path, noise_image({2, 2, 1}));
    std::string file = scratch.read("made.tif");
    const std::size_t first = little_endian_at(file, 4, 4);
    file.replace(first + 2 + 12 * little_endian_at(file, first, 2), 4, little_endian(first, 4));
    EXPECT_THAT(decode_image(file, "loop").notes, testing::Contains(HasSubstr("breaks off after 1")));
}

}  // namespace
}  // namespace pixelbench
