// libvips is the reference here: it read and wrote the JPEG files of version 0.1.
#include "core/files/exif.hpp"
#include "core/files/image_file.hpp"
#include "core/files/libvips.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

using vips::VImage;

class Jpeg : public testing::Test {
protected:
    Jpeg() { start_libvips(); }

    VImage foreign(const Image& image) {
        write_image(scratch / "foreign.tif", image);
        return VImage::tiffload((scratch / "foreign.tif").c_str()).copy_memory().copy();
    }

    /// The file by libvips' decoder, upright.
    Image read_by_libvips(const std::string& name) {
        VImage::jpegload((scratch / name).c_str()).copy_memory().autorot().pngsave((scratch / "decoded.png").c_str());
        return read_image(scratch / "decoded.png").image;
    }

    std::string ours(const std::string& name, const Image& image, const SaveOptions& options,
                     const ImageMetadata& metadata = {}) {
        write_image(scratch / name, image, metadata, options);
        return scratch.read(name);
    }

    std::string theirs(const VImage& image, const std::string& options) {
        image.write_to_file((scratch / "theirs.jpg" + options).c_str());
        return scratch.read("theirs.jpg");
    }

    Scratch scratch;
};

TEST_F(Jpeg, EveryOrientationAndCodingGivesLibvipsPixels) {
    for (const int channels : {1, 3}) {
        VImage image = foreign(noise_image({75, 43, channels}));
        for (int orientation = 1; orientation <= 8; ++orientation) {
            image.set("orientation", orientation);
            for (const char* coding : {"[Q=95]", "[Q=60]", "[interlace]", "[restart_interval=3]"}) {
                theirs(image, coding);
                const Image expected = read_by_libvips("theirs.jpg");
                const Image actual = read_image(scratch / "theirs.jpg").image;
                ASSERT_EQ(actual.format().width, orientation < 5 ? 75 : 43);
                ASSERT_TRUE(actual.format() == expected.format() && samples_of(actual) == samples_of(expected))
                    << orientation << coding;
            }
        }
    }
}

TEST_F(Jpeg, QualityAndSubsamplingGiveLibvipsBytes) {
    for (const int channels : {1, 3}) {
        const Image image = noise_image({275, 343, channels});
        const VImage same = foreign(image);
        EXPECT_TRUE(ours("a.jpg", image, {}) == theirs(same, "[Q=90,strip]"));
        EXPECT_TRUE(ours("a.jpg", image, {89}) == theirs(same, "[Q=89,strip]"));
        EXPECT_TRUE(ours("a.jpg", image, {1, Subsampling::full}) == theirs(same, "[Q=1,subsample_mode=off,strip]"));
        EXPECT_TRUE(ours("a.jpg", image, {100, Subsampling::halved}) ==
                    theirs(same, "[Q=100,subsample_mode=on,strip]"));
    }
}

TEST_F(Jpeg, AProfileOfSeveralSegmentsComesBack) {
    std::string profile(150'000, '\0');
    for (std::size_t i = 0; i < profile.size(); ++i) profile[i] = static_cast<char>(i % 251);
    profile.replace(16, 4, "RGB ");
    // EXIF must come first, where JFIF's segment would.
    EXPECT_TRUE(ours("a.jpg", noise_image({9, 9, 3}), {},
                     {.color_profile = profile, .exif = exif_of_resolution({72, 72, "inch"})})
                    .starts_with("\xff\xd8\xff\xe1"));
    EXPECT_TRUE(read_image(scratch / "a.jpg").metadata.color_profile == profile);
}

TEST_F(Jpeg, AFewBytesCannotClaimGigabytes) {
    std::string file = ours("a.jpg", noise_image({16, 16, 3}), {});
    file.replace(file.find("\xff\xc0") + 5, 4, "\xf0\x01\xf0\x02");
    EXPECT_THAT(failure_of([&] { decode_image(file, "a.jpg"); }), HasSubstr("too short for 61442x61441 pixels"));
}

TEST_F(Jpeg, DamageAnywhereGivesAnImageOrAnError) {
    VImage image = foreign(noise_image({40, 24, 3}));
    image.set("orientation", 6);
    const std::string whole = theirs(image, "");
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        const std::string file = damaged(whole, {"\xff", "\xff\xd9", "\x01", "\xff\xc2"}, random);
        const std::string failure = failure_of([&] { decode_image(file, "shot"); });
        EXPECT_THAT(failure, testing::AnyOf("", testing::StartsWith("cannot read 'shot': ")));
        refused += failure.empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 50);
    EXPECT_LT(refused, 500);
}

TEST_F(Jpeg, AHoleOrALeftoverIsToldOf) {
    const std::string whole = ours("a.jpg", noise_image({64, 64, 3}), {});
    EXPECT_THAT(decode_image(whole, "").notes, IsEmpty());
    EXPECT_THAT(decode_image(whole.substr(0, whole.size() / 2) + "\xff\xd9", "").notes,
                ElementsAre(HasSubstr("Corrupt JPEG data: premature end")));
    EXPECT_THAT(decode_image(std::string(whole).insert(whole.size() - 2, 100, 'x'), "").notes,
                ElementsAre(HasSubstr("extraneous bytes")));
}

TEST_F(Jpeg, TheDecoderFillsTheImageThatItIsGiven) {
    ours("a.jpg", noise_image({9, 7, 3}), {});
    Image given;
    const ImageFile file = read_image(scratch / "a.jpg", [&](const Format& format) { return given = Image(format); });
    EXPECT_EQ(file.image.data(), given.data());
}

TEST_F(Jpeg, QualityMakesWebpLossy) {
    const Image image = noise_image({64, 64, 3});
    EXPECT_THAT(ours("a.webp", image, {}), HasSubstr("VP8L"));
    const std::string coarse = ours("a.webp", image, {10});
    EXPECT_THAT(coarse, HasSubstr("VP8 "));
    EXPECT_LT(coarse.size(), ours("a.webp", image, {90}).size());
}

}  // namespace
}  // namespace pixelbench
