#include <dlfcn.h>
#include <fmt/core.h>

#include "core/files/color.hpp"
#include "core/files/exif.hpp"
#include "core/files/jpeg.hpp"
#include "core/files/png/chunks.hpp"
#include "tests/core/image_files.hpp"

namespace pixelbench {
namespace {

using namespace std::string_literals;

class Metadata : public ImageFiles {
protected:
    /// The chunks come last, where libpng does not look.
    static std::string png_with(const Image& image, const std::string& chunks) {
        std::string file = encode_image(image, ".png");
        return file.insert(file.size() - 12, chunks);
    }

    static std::string jpeg_with(const Image& image, int marker, const std::string& content) {
        return encode_image(image, ".jpg")
            .insert(2, big_endian(0xff00 + marker, 2) + big_endian(content.size() + 2, 2) + content);
    }

    const Image color = noise_image({16, 8, 3});
    /// Orientation 6: a quarter turn.
    const std::string turning = "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
};

TEST_F(Metadata, AJpegsExifGivesItsSizeInEitherByteOrder) {
    for (const std::string& exif : {std::string(exif_prefix) + turning, exif_of_resolution({600, 600, "inch"})}) {
        through("a.jpg", noise_image({300, 8, 3}), {.exif = exif});
        const vips::VImage saved = vips::VImage::new_from_file((scratch / "a.jpg").c_str());
        EXPECT_THAT(saved.get_string("exif-ifd2-PixelXDimension"), testing::StartsWith("300 "));
        EXPECT_THAT(saved.get_string("exif-ifd2-PixelYDimension"), testing::StartsWith("8 "));
    }
}

TEST_F(Metadata, AJpegsExifIsUprightAndLosesItsThumbnail) {
    vips::VImage camera = vips::VImage::black(16, 8).copy();
    const std::string thumbnail = jpeg_with(color, 0xfe, "before the change");
    vips_image_set_blob_copy(camera.get_image(), "jpeg-thumbnail-data", thumbnail.data(), thumbnail.size());
    camera.set("orientation", 6);
    camera.set("exif-ifd0-Artist", "Someone (Someone, ASCII, 8 components, 8 bytes)");
    camera.jpegsave((scratch / "camera.jpg").c_str());
    const std::string exif = read_image(scratch / "camera.jpg").metadata.exif;
    ASSERT_THAT(exif, HasSubstr("before the change"));
    ASSERT_EQ(orientation_of(exif), 6);
    for (const std::string& given : {exif, exif.substr(exif_prefix.size())}) {
        const std::string saved = through("a.jpg", color, {.exif = given}).metadata.exif;
        EXPECT_THAT(saved, testing::AllOf(HasSubstr("Someone"), testing::Not(HasSubstr("before the change"))));
        EXPECT_EQ(orientation_of(saved), 1);
        EXPECT_THAT(notes, IsEmpty());
    }
}

TEST_F(Metadata, ExifThatCannotBeReadIsLeftOutOfAJpegWithANote) {
    EXPECT_THAT(through("a.jpg", color, {.exif = std::string(100, 'x')}).metadata.exif, IsEmpty());
    EXPECT_THAT(notes, ElementsAre("the input's EXIF is damaged, and was left out"));
}

TEST_F(Metadata, EachAxisKeepsItsResolution) {
    for (const Resolution& given :
         {Resolution{300, 150, "inch"}, Resolution{47.25, 40, "cm"}, Resolution{4, 2.5, "um"}}) {
        for (const std::string name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.avif", "a.bmp"}) {
            for (const std::string& exif : {""s, exif_of_resolution({600, 600, "inch"})}) {
                const Resolution saved = through(name, color, {.exif = exif, .resolution = given}).metadata.resolution;
                EXPECT_NEAR(saved.per(given.unit).x, given.x, given.x * 1e-5) << name << " " << given.unit;
                EXPECT_NEAR(saved.per(given.unit).y, given.y, given.y * 1e-5) << name << " " << given.unit;
                EXPECT_TRUE(saved.unit == given.unit || (given.unit == "um" && name != "a.tif")) << name << saved.unit;
                EXPECT_THAT(notes, IsEmpty()) << name;
            }
        }
    }
    // Another reader agrees.
    for (const std::string name : {"b.png", "b.jpg", "b.tif"}) {
        through(name, color, {.resolution = {254, 127, "inch"}});
        const VImage saved = VImage::new_from_file((scratch / name).c_str());
        EXPECT_NEAR(saved.xres(), 10, 1e-4) << name;
        EXPECT_NEAR(saved.yres(), 5, 1e-4) << name;
    }
}

TEST_F(Metadata, NoResolutionIsMadeUpAndProportionsStay) {
    for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
        EXPECT_FALSE(through(name, color).metadata.resolution.is_known()) << name;
        EXPECT_EQ(through(name, color, {.resolution = {1, 4}}).metadata.resolution, (Resolution{1, 4})) << name;
    }
}

TEST_F(Metadata, WhatTheOutputCannotHoldIsNamed) {
    VImage stored = foreign(color);
    stored.set("exif-ifd0-Artist", "Someone (Someone, ASCII, 8 components, 8 bytes)");
    ImageMetadata metadata = saved_by_libvips(stored, "a.jpg", "[profile=p3]").metadata;
    metadata.resolution = {300, 300, "inch"};
    for (const std::string name : {"a.ppm", "a.npy"}) {
        through(name, color, metadata);
        EXPECT_THAT(notes, ElementsAre("it is saved without the input's colour profile, EXIF and resolution"));
    }
    through("a.bmp", color, metadata);
    EXPECT_THAT(notes, ElementsAre("it is saved without the input's colour profile and EXIF"));
    through("a.webp", noise_image({4, 4, 1}), {.color_profile = make_profile(true, 1)});
    EXPECT_THAT(notes, ElementsAre("it is saved without the input's colour profile"));
    // These say nothing that would be missed.
    through("a.ppm", color, saved_by_libvips(foreign(color), "a.jpg", "[profile=srgb]").metadata);
    EXPECT_THAT(notes, IsEmpty());
}

TEST_F(Metadata, PngGammaStaysOrBecomesAProfile) {
    const std::string gamma = make_chunk("gAMA", big_endian(100'000, 4));
    const ImageFile linear = decode_image(encode_image(color, ".png").insert(33, gamma), "");
    through("a.png", color, linear.metadata);
    EXPECT_THAT(scratch.read("a.png"), testing::AllOf(HasSubstr(gamma), Not(HasSubstr("iCCP"))));
    const auto colors = ScreenColors::of(through("a.jpg", color, linear.metadata).metadata.color_profile);
    EXPECT_THAT(notes, IsEmpty());
    ASSERT_NE(colors, nullptr);
    // Half the light is 73.5% in sRGB, and a hundredth 10.0%.
    std::array<std::array<std::uint16_t, 4>, 1> pixel{{{32768, 655, 65535, 7}}};
    colors->convert(pixel);
    EXPECT_THAT(std::vector<double>(pixel[0].begin(), pixel[0].end()),
                Pointwise(DoubleNear(150), {48192, 6544, 65535, 7}));
    EXPECT_EQ(ScreenColors::of(make_profile(false, 0)), nullptr);
}

TEST_F(Metadata, PngOrientationIsFoundWhereverItLies) {
    std::string digits;
    for (const char byte : "Exif\0\0"s + turning) digits += fmt::format("{:02x}", byte);
    const std::string density = make_chunk("pHYs", big_endian(11811, 4) + big_endian(5906, 4) + '\1');
    for (const std::string& chunk :
         {make_chunk("eXIf", turning), make_chunk("tEXt", "Raw profile type exif\0\nexif\n  32\n"s + digits + '\n')}) {
        const ImageFile file = decode_image(png_with(color, chunk).insert(33, density), "");
        ASSERT_EQ(file.image.format().height, 16);
        EXPECT_EQ(file.image.at(7, 0, 1), color.at(0, 0, 1));
        EXPECT_EQ(file.metadata.resolution, (Resolution{150, 300, "inch"}));
        EXPECT_EQ(through("a.png", file.image, file.metadata).image.format().height, 16);
    }
}

TEST_F(Metadata, XmpIsHandedOnUpright) {
    const std::string xmp = R"(<x:xmpmeta><rdf:Description tiff:Orientation="6" xmp:Rating="5"/></x:xmpmeta>)";
    ImageFile file = decode_image(jpeg_with(color, 0xe1, std::string(jpeg_xmp_prefix) + xmp), "");
    for (const std::string name : {"a.png", "a.tif", "a.webp", "a.avif", "a.jpg"}) {
        file = through(name, color, file.metadata);
        EXPECT_THAT(file.metadata.xmp, HasSubstr(R"(tiff:Orientation="1" xmp:Rating="5")")) << name;
    }
}

TEST_F(Metadata, TextStaysInItsOwnFormatAndIsMissedInOthers) {
    const ImageMetadata png = decode_image(png_with(color, make_chunk("tEXt", "Author\0Someone"s)), "").metadata;
    through("a.png", color, png);
    EXPECT_THAT(scratch.read("a.png"), HasSubstr("Author\0Someone"s));
    through("a.jpg", color, png);
    EXPECT_THAT(notes, ElementsAre("it is saved without the input's text"));

    const auto resource = [](int id, const std::string& data) {
        return "8BIM" + big_endian(id, 2) + big_endian(data.size(), 6) + data;
    };
    const std::string segment = "Photoshop 3.0\0"s + resource(0x040c, "thumbnail.") + resource(0x0404, "keywords");
    const ImageMetadata jpeg = decode_image(jpeg_with(color, 0xed, segment), "").metadata;
    through("b.jpg", color, jpeg);
    EXPECT_THAT(scratch.read("b.jpg"), testing::AllOf(HasSubstr("keywords"), Not(HasSubstr("thumbnail"))));
    through("b.png", color, jpeg);
    EXPECT_THAT(notes, ElementsAre("it is saved without the input's IPTC fields"));
}

TEST_F(Metadata, ADecodersWarningIsANote) {
    if (dlsym(RTLD_DEFAULT, "spng_ctx_new") != nullptr)
        GTEST_SKIP() << "this libvips reads by libspng, which does not warn";
    std::string chunk = make_chunk("tEXt", "Title\0A"s);
    chunk.back() ^= 1;
    EXPECT_THAT(decode_image(encode_image(color, ".png").insert(33, chunk), "").notes,
                ElementsAre(HasSubstr("CRC error")));
}

}  // namespace
}  // namespace pixelbench
