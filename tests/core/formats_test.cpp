#include <bit>

#include "core/files/color.hpp"
#include "tests/core/image_files.hpp"

namespace pixelbench {
namespace {

using namespace std::string_literals;

std::string words(std::initializer_list<std::int64_t> numbers) {
    std::string bytes;
    for (const std::int64_t number : numbers) bytes += little_endian(number, 4);
    return bytes;
}

std::vector<double> samples_in(const std::string& file) {
    return samples_of(decode_image(file, "made").image);
}

class FileFormats : public ImageFiles {
protected:
    static std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                           bool fortran = false) {
        const std::string header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                                   ", 'shape': (" + shape + "), }\n";
        return "\x93NUMPY\1\0"s + little_endian(header.size(), 2) + header + data;
    }

    /// `header` lacks its own size, and `tables` are the masks or the palette.
    static std::string bmp(const std::string& header, const std::string& tables, const std::string& pixels) {
        const auto start = static_cast<std::int64_t>(18 + header.size() + tables.size());
        return "BM" + words({start + std::ssize(pixels), 0, start, std::ssize(header) + 4}) + header + tables + pixels;
    }

    static std::string bmp_header(int width, int height, int bits, int compression) {
        return words({width, height, 1 + (bits << 16), compression, 0, 0, 0, 0, 0});
    }

    /// One pixel. The channels stand in the order of their names.
    std::string exr(const std::vector<std::pair<std::string, float>>& channels) {
        const auto bits = [](float value) { return words({std::bit_cast<std::uint32_t>(value)}); };
        std::string list;
        std::string row;
        for (const auto& [name, value] : channels) {
            list += name + '\0' + words({2, 0, 1, 1});
            row += bits(value);
        }
        std::string file = "v/1\1"s + words({2});
        for (const auto& [name, type, value] :
             std::vector<std::array<std::string, 3>>{{"channels", "chlist", list + '\0'},
                                                     {"compression", "compression", "\0"s},
                                                     {"dataWindow", "box2i", words({0, 0, 0, 0})},
                                                     {"displayWindow", "box2i", words({0, 0, 0, 0})},
                                                     {"lineOrder", "lineOrder", "\0"s},
                                                     {"pixelAspectRatio", "float", bits(1)},
                                                     {"screenWindowCenter", "v2f", words({0, 0})},
                                                     {"screenWindowWidth", "float", bits(1)}}) {
            file.append(name + '\0').append(type + '\0').append(words({std::ssize(value)})).append(value);
        }
        file += '\0';
        return scratch.write("a.exr", file + little_endian(file.size() + 8, 8) + words({0, std::ssize(row)}) + row);
    }
};

TEST_F(FileFormats, NpyHasTheShapeOfItsLayout) {
    const auto saved = [](const Image& image, ArrayLayout layout) {
        return encode_image(image, ".npy", {}, {.layout = layout});
    };
    const Image color = row_of(3, PixelType::u8, {1, 2, 3, 4, 5, 6});
    EXPECT_EQ(saved(color, ArrayLayout::hwc),
              "\x93NUMPY\1\0\x76\0{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2, 3), }"s +
                  std::string(55, ' ') + "\n\1\2\3\4\5\6");
    EXPECT_THAT(saved(color, ArrayLayout::chw),
                testing::AllOf(HasSubstr("(3, 1, 2)"), testing::EndsWith("\1\4\2\5\3\6")));
    const Image gray = noise_image({7, 5, 1, PixelType::f32});
    EXPECT_THAT(saved(gray, ArrayLayout::hwc), HasSubstr("'<f4', 'fortran_order': False, 'shape': (5, 7)"));
    EXPECT_THAT(saved(gray, ArrayLayout::chw), HasSubstr("(1, 5, 7)"));

    const Image deep = noise_image({7, 5, 3, PixelType::u16});
    const ImageFile again = decode_image(saved(deep, ArrayLayout::chw), "");
    EXPECT_EQ(samples_of(again.image), samples_of(deep));
    EXPECT_THAT(again.notes, ElementsAre(HasSubstr("(3, 5, 7), the first axis was taken for channels")));
}

TEST_F(FileFormats, NpyKeepsEverySampleOfALargeImage) {
    for (const Format& format : {Format{301, 257, 3, PixelType::f32}, Format{1001, 613, 2, PixelType::u8},
                                 Format{30001, 5, 4, PixelType::f32}}) {
        const Image image = noise_image(format);
        for (const ArrayLayout layout : {ArrayLayout::hwc, ArrayLayout::chw})
            EXPECT_TRUE(samples_in(encode_image(image, ".npy", {}, {.layout = layout})) == samples_of(image))
                << describe(format);
    }
}

TEST_F(FileFormats, NpyIsReadInEveryOrderAndType) {
    EXPECT_THAT(samples_in(npy("|u1", "2, 3", "\1\2\3\4\5\6", true)), ElementsAre(1, 3, 5, 2, 4, 6));
    EXPECT_THAT(samples_in(npy(">u2", "1L, 1L", "\1\2")), ElementsAre(258));
    EXPECT_THAT(samples_in(npy("|b1", "1, 2", "\1\0"s)), ElementsAre(255, 0));
    EXPECT_THAT(samples_in(npy("<f8", "1, 1", little_endian(std::bit_cast<std::uint64_t>(-2.5), 8))),
                ElementsAre(-2.5));
    EXPECT_THAT(refusal_of(npy("<i8", "1, 1", "12345678")), HasSubstr("64-bit integers"));
    EXPECT_THAT(refusal_of(npy("|O", "1, 1", "12345678")), HasSubstr("neither integers nor floats"));
    EXPECT_THAT(refusal_of(npy("|u1", "3,", "123")), HasSubstr("its shape (3,) is none of"));
    EXPECT_THAT(refusal_of(npy("|u1", "0, 3", "")), HasSubstr("that of no image"));
    EXPECT_THAT(refusal_of(npy("|u1", "2000000000, 2000000000, 2000000000", "1")), HasSubstr("cut off"));
}

TEST_F(FileFormats, BmpMasksMayHaveAnyDepthAndLieInAnyHeader) {
    const std::string header = bmp_header(1, 1, 32, 3);
    EXPECT_THAT(samples_in(bmp(header, words({0x3ff00000, 0xffc00, 0x3ff}), words({0x3ff00001}))),
                ElementsAre(65535, 0, 64));
    EXPECT_THAT(samples_in(bmp(header + words({0xff0000, 0xff00, 0xff, 0xff000000}), "", words({0x800a141e}))),
                ElementsAre(10, 20, 30, 128));
    EXPECT_THAT(samples_in(bmp(bmp_header(1, 1, 16, 0), "", words({0x7c10}))), ElementsAre(255, 0, 132));
    EXPECT_THAT(refusal_of(bmp(bmp_header(1, 1, 0, 5), "", "\x89PNG")), HasSubstr("compression 5"));
}

TEST_F(FileFormats, BmpPalettesMayBeShortAndRowsRun) {
    const std::string os2 = little_endian(2, 2) + little_endian(1, 2) + little_endian(1, 2) + little_endian(8, 2);
    EXPECT_THAT(samples_in(bmp(os2, "\3\2\1\6\5\4", "\1\0\0\0"s)), ElementsAre(4, 5, 6, 1, 2, 3));
    EXPECT_THAT(decode_image(bmp(os2, "\3\2\1", "\1\0\0\0"s), "").notes, ElementsAre(HasSubstr("beyond its palette")));
    const std::string grays = words({0, 0x0a0a0a, 0x141414});
    // The lower row is a run, and the upper one is listed.
    EXPECT_THAT(samples_in(bmp(bmp_header(3, 2, 4, 2), grays, "\3\x12\0\0\0\3\x20\x10\0\1"s)),
                ElementsAre(20, 0, 10, 10, 20, 10));
    EXPECT_THAT(refusal_of(bmp(bmp_header(3, 2, 8, 1), grays, "\3\1")), HasSubstr("cut off"));
}

TEST_F(FileFormats, AFewBytesCannotClaimGigabytes) {
    const std::string size = little_endian(30'000, 2) + little_endian(30'000, 2);
    EXPECT_THAT(refusal_of("GIF89a" + size + "\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0"s + size + "\0\2\2\x44\1\0;"s),
                HasSubstr("too short for 30000x30000"));
    EXPECT_THAT(refusal_of(bmp(bmp_header(30'000, 30'000, 8, 1), words({0}), "\0\1"s)),
                HasSubstr("too short for 30000x30000"));
}

TEST_F(FileFormats, DamageGivesAnImageOrAnError) {
    std::mt19937 random(3);
    for (const std::string ending : {".bmp", ".npy", ".tif", ".png"}) {
        const std::string whole = encode_image(noise_image({5, 3, 3}), ending, {.resolution = {4, 4, "um"}});
        int refused = 0;
        for (int round = 0; round < 400; ++round) {
            const std::string failure = refusal_of(damaged(whole, {"\xff\xff", "\1", "\0\0"s, "9"}, random));
            EXPECT_THAT(failure, testing::AnyOf("", testing::StartsWith("cannot read 'shot': ")));
            refused += failure.empty() ? 0 : 1;
        }
        EXPECT_GT(refused, 50) << ending;
    }
}

TEST_F(FileFormats, HeicAvifAndJpegXlAreRead) {
    const VImage flat = foreign(row_of(3, PixelType::u8, {200, 100, 50})).zoom(64, 64);
    for (const std::string name : {"a.heic", "a.avif", "a.jxl"}) {
        const Image image = saved_by_libvips(flat, name, name == "a.jxl" ? "[lossless]" : "[Q=95,bitdepth=8]").image;
        ASSERT_EQ(image.format(), (Format{64, 64, 3})) << name;
        EXPECT_NEAR(image.at(9, 9, 0), 200, 2) << name;
        EXPECT_NEAR(image.at(9, 9, 2), 50, 2) << name;
    }
    const VImage white = foreign(row_of(3, PixelType::u16, {65535, 65535, 65535})).zoom(64, 64);
    EXPECT_EQ(saved_by_libvips(white, "deep.heic", "[lossless,bitdepth=10]").image.at(9, 9, 1), 65535);
}

TEST_F(FileFormats, AvifIsSavedAtAnySizeAndQuality) {
    const Image dot = through("a.avif", row_of(2, PixelType::u8, {90, 128})).image;
    EXPECT_THAT(samples_of(dot), Pointwise(DoubleNear(2), {90, 90, 90, 128}));
    const Image image = noise_image({33, 17, 3});
    EXPECT_LT(encode_image(image, ".avif", {}, {20}).size(), encode_image(image, ".avif").size());
}

TEST_F(FileFormats, ExrKeepsItsChannelsAndSaysWhatItLoses) {
    const ImageFile color = read_image(exr({{"A", 0.5}, {"B", 0.125}, {"G", 0.25}, {"R", 4}, {"Z", 9}}));
    EXPECT_THAT(samples_of(color.image), ElementsAre(8, 0.5, 0.25, 0.5));
    EXPECT_THAT(color.notes, ElementsAre(HasSubstr("half precision"), HasSubstr("not read (Z)")));
    EXPECT_EQ(color.metadata.color_profile, make_profile(false, 1));
    EXPECT_THAT(samples_of(read_image(exr({{"Y", 3}})).image), ElementsAre(3));
    EXPECT_THAT(failure_of([&] { read_image(exr({{"Z", 3}})); }), HasSubstr("none of the channels R, G, B and Y"));
}

TEST_F(FileFormats, AMissingLoaderNamesItsPackage) {
    EXPECT_THAT(failure_of([] { require_operation("absentload", "HEIF"); }),
                testing::AllOf(HasSubstr("lacks HEIF"), HasSubstr("libvips42")));
}

}  // namespace
}  // namespace pixelbench
